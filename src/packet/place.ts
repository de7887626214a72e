import type { Hunk } from "../common/diff.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import type { Anchor, Side } from "../findings/finding.ts";
import { MAX_LINE } from "./limits.ts";
import { locate, squashed } from "./locate.ts";
import { isNotebook } from "./notebook.ts";
import type { Packet } from "./packet.ts";
import { pathsMeantBy } from "./quotes.ts";
import type { Remark } from "./remarks.ts";
import { inside } from "./tools.ts";
import type { ReadView } from "./view.ts";

const MAX_GUESSES = 20;
const MIN_REMARK_QUOTE = 8;

/** Where a quote is, under the path that the change gives the file. */
export type QuotePlace = { path: string; anchor?: Anchor };
export type FindPlace = (path: string, quote: string, near: number, side?: Side) => Promise<QuotePlace>;

type Opened = { text: string | undefined; hunks: Hunk[]; escaped: number[]; remarks: Remark[] };

/** A change that has no lines, such as a lost executable bit, is quoted by our words for it. */
function remarkAnchor(remarks: Remark[], quote: string): Anchor | undefined {
  const words = squashed(quote).replace(/^\(|\)$/g, "");
  const remark = remarks.find(({ text }) => words.length >= MIN_REMARK_QUOTE && squashed(text).includes(words));
  return (
    remark && { side: "RIGHT", from: 1, to: 1, inDiff: false, lines: remark.text, around: remark.text, described: true }
  );
}

function differsFromFile({ escaped, remarks }: Opened, { side, from, to, lines }: Anchor): boolean {
  if (remarks.some(({ describesLines }) => describesLines)) return true;
  if (lines.split("\n").some((line) => line.length > MAX_LINE)) return true;
  return side === "RIGHT" && escaped.some((line) => line >= from && line <= to);
}

export function placeFinder({ files, exempt, commit }: Packet, readView: ReadView): FindPlace {
  const shown = new Map(files.map((file) => [file.path, file]));
  const exemptHunks = new Map(exempt.map(({ path, hunks }) => [path, hunks]));
  const renamed = new Map(files.map(({ path, oldPath }) => [oldPath, path]));
  const changed = [...shown.keys(), ...exemptHunks.keys()];
  const opened = new Map<string, Promise<Opened>>();

  async function open(path: string): Promise<Opened> {
    const file = shown.get(path);
    const { remarks = [], escaped = [], hunks = exemptHunks.get(path) ?? [] } = file ?? {};
    const read = async () => readView(commit, inside(path));
    const view = file?.wholeInHunks ? undefined : await read().catch(() => undefined);
    return { text: view?.text, hunks, remarks, escaped: [...escaped, ...(view?.escaped ?? [])] };
  }
  const openOnce = (path: string): Promise<Opened> => getOrCreate(opened, path, () => open(path));

  async function anchorIn(path: string, quote: string, near: number, side?: Side): Promise<Anchor | undefined> {
    const file = await openOnce(path);
    const anchor = locate(file, quote, near, side);
    if (!anchor) return remarkAnchor(file.remarks, quote);
    // GitHub knows a notebook's lines as JSON, not as cells.
    if (isNotebook(path)) return { ...anchor, inDiff: false, described: true };
    return differsFromFile(file, anchor) ? { ...anchor, described: true } : anchor;
  }

  return async (cited, quote, near, side) => {
    const typed = shown.has(cited) ? cited : cited.trim().replace(/^\.?\//, "");
    const exact = shown.has(typed) ? typed : (renamed.get(typed) ?? typed);
    const guesses = shown.has(exact) ? [] : pathsMeantBy(typed, changed).slice(0, MAX_GUESSES);
    for (const path of [exact, ...guesses]) {
      const anchor = await anchorIn(path, quote, near, side);
      if (anchor) return { path, anchor };
    }
    const exists = (await openOnce(exact)).text !== undefined;
    return { path: guesses.length === 1 && !exists ? (guesses[0] as string) : exact };
  };
}
