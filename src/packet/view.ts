import { type Hunk, type Row, rowsOf } from "../common/diff.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { showInvisible } from "../common/invisible.ts";
import { maskFile, maskVersions } from "../common/secrets.ts";
import { splitLines } from "../common/text.ts";
import { isNotebook, scriptOf } from "./notebook.ts";
import type { Repository } from "./ports.ts";

/** Code as seats see it is byte for byte the file, but for masked secrets and escaped invisible characters. */
export type View = {
  text: string;
  /** The lines that hold an escape, and so differ from the file's. */
  escaped: number[];
};

function viewOf(path: string, content: string): View {
  const source = isNotebook(path) ? (scriptOf(content) ?? content) : content;
  const safe = maskFile(path, source).text;
  const text = showInvisible(safe);
  if (text === safe) return { text, escaped: [] };
  const plain = splitLines(safe);
  return { text, escaped: splitLines(text).flatMap((line, index) => (line === plain[index] ? [] : index + 1)) };
}

/** Throws when the file cannot be read. */
export type ReadView = (revision: string, path: string) => Promise<View>;

/** Masking is slow, and seats look at the same files, so each view is made once. */
export function viewReader(repository: Repository): ReadView {
  const views = new Map<string, View>();
  return async (revision, path) => {
    const content = await repository.read(revision, path);
    return getOrCreate(views, `${revision}:${path}`, () => viewOf(path, content));
  };
}

/** The text files among these, as seats see them. */
export async function readAsSeen(
  repository: Repository,
  revision: string,
  paths: string[],
): Promise<Map<string, string>> {
  const found = await repository.readMany(revision, paths);
  return new Map([...found].map(([path, content]) => [path, viewOf(path, content).text]));
}

export type DiffView = {
  hunks: Hunk[];
  text: string | undefined;
  /** New line numbers, within the hunks. */
  escaped: number[];
  masked: number[];
};

/** The marks of a diff would hide a secret that spans lines, so each side is masked without them. */
export function diffViewOf(path: string, hunks: Hunk[], text: string | undefined): DiffView {
  const rows = hunks.map(rowsOf);
  const sideWithout = (other: string): string =>
    rows
      .flat()
      .flatMap((row) => (row.mark === other ? [] : row.text))
      .join("\n");
  const versions = maskVersions(path, [sideWithout("+"), sideWithout("-"), text ?? ""]).map((version) => version.text);
  const [oldSide, newSide] = versions.slice(0, 2).map((side) => side.split("\n").values());
  const wholeText = versions[2] ?? "";
  const [whole, safeWhole] = [splitLines(text ?? ""), splitLines(wholeText)];

  const escaped: number[] = [];
  const masked: number[] = [];
  const show = ({ mark, text: line, new: number }: Row): string => {
    const before = mark === "+" ? undefined : oldSide?.next().value;
    const after = mark === "-" ? undefined : newSide?.next().value;
    // The whole file knows best, since a hunk can start in the middle of a key.
    const inWhole = mark !== "-" && whole[number - 1] === line ? safeWhole[number - 1] : undefined;
    const safe = [inWhole, after, before].find((version) => version !== undefined && version !== line) ?? line;
    const shown = showInvisible(safe);
    if (mark === "+" && safe !== line) masked.push(number);
    if (mark !== "-" && shown !== safe) escaped.push(number);
    return mark + shown;
  };
  return {
    hunks: hunks.map((hunk, index) => ({ ...hunk, lines: rows[index]?.map(show) ?? [] })),
    text: text === undefined ? undefined : showInvisible(wholeText),
    escaped,
    masked,
  };
}
