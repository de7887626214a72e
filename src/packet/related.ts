import { getOrCreate } from "../common/get-or-create.ts";
import { showInvisible } from "../common/invisible.ts";
import { unique } from "../common/lists.ts";
import { grouped, tagged } from "../common/tagged.ts";
import { clip, splitLines } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { enclosingFunction } from "./enclosing.ts";
import { numbered } from "./excerpt.ts";
import { isLockfile, riskOf } from "./file-filters.ts";
import { defines, namesIn } from "./names.ts";
import type { Packet } from "./packet.ts";
import type { Repository } from "./ports.ts";
import type { ReadView } from "./view.ts";

const MAX_TOKENS = 3000;
const SCAN_MS = 500;
const MAX_FILES_PER_NAME = 3;
/** A name that is defined in more files than this is too common to tell which is meant. */
const MAX_DEFINITIONS = 2;
const DEFINITION_LINES = 30;
const CALLER_MARGIN = 2;
const MAX_LINE_CHARS = 200;

const INTRODUCTION =
  "Found by name: callers of what it touches, and definitions of what it calls. The list is not complete, and a namesake may be among them.";

type Kind = "caller" | "definition";
type Lead = { kind: Kind; name: string; path: string };

const kindOf = (line: string, name: string): Kind => (defines(line) === name ? "definition" : "caller");

/** The files that use a changed name or define a called one. */
async function findLeads(repository: Repository, { commit, files, names }: Packet): Promise<Lead[]> {
  const inChange = new Set(files.map(({ path }) => path));
  const wanted = { caller: new Set(names.changed), definition: new Set(names.called) };
  const literals = { anyOf: unique([...names.changed, ...names.called]), ignoreCase: false };
  const found = new Map<string, Map<string, Lead>>();
  const deadline = Date.now() + SCAN_MS;
  for await (const lines of repository.linesWith(commit, literals, "")) {
    for (const { path, line } of lines) {
      if (line.length > MAX_LINE_CHARS || isLockfile(path) || riskOf(path) === 0) continue;
      for (const name of namesIn(line).filter((each) => wanted.caller.has(each) || wanted.definition.has(each))) {
        const kind = kindOf(line, name);
        if (wanted[kind].has(name))
          getOrCreate(found, `${kind} ${name}`, () => new Map()).set(path, { kind, name, path });
      }
    }
    if (Date.now() > deadline) break;
  }
  const unchangedFirst = (a: Lead, b: Lead): number => Number(inChange.has(a.path)) - Number(inChange.has(b.path));
  // The rarer a name, the surer the lead.
  const groups = [...found.values()]
    .map((byPath) => [...byPath.values()].sort(unchangedFirst))
    .sort((a, b) => a.length - b.length);
  const telling = groups.filter((leads) => leads[0]?.kind === "caller" || leads.length <= MAX_DEFINITIONS);
  return telling.flatMap((leads) => leads.slice(0, MAX_FILES_PER_NAME));
}

/** `shown` is the text of the part that shows this file, if one does. */
function snippetOf({ kind, name, path }: Lead, text: string, shown: string): string {
  const lines = splitLines(text);
  const isWanted = (line: string): boolean =>
    line.includes(name) && namesIn(line).includes(name) && kindOf(line, name) === kind;
  const isShown = (line: string, number: number): boolean =>
    [" ", "+"].some((mark) => shown.includes(`\n${number} ${mark} ${line}`));
  const at = lines.findIndex((line, index) => isWanted(line) && !isShown(line, index + 1)) + 1;
  if (at === 0) return "";
  const from = kind === "caller" ? Math.max(1, at - CALLER_MARGIN) : at;
  const end = kind === "caller" ? undefined : enclosingFunction(lines, at)?.to;
  const to = Math.min(end ?? at + CALLER_MARGIN, at + DEFINITION_LINES);
  const snippet = lines.slice(from - 1, to).map((line) => clip(line, MAX_LINE_CHARS));
  return tagged(kind, numbered(snippet, from), { of: name, path: showInvisible(path) });
}

/** What seats would otherwise spend a turn to look up. It waits for no download, and gives "" rather than fail. */
export async function findRelated(repository: Repository, readView: ReadView, packet: Packet): Promise<string> {
  const { changed, called } = packet.names;
  if (changed.length + called.length === 0 || !repository.canSearchNow(packet.commit)) return "";
  const snippets: string[] = [];
  let left = Math.min(MAX_TOKENS, packet.partTokens / 8);
  for (const lead of await findLeads(repository, packet).catch(() => [])) {
    const view = await readView(packet.commit, lead.path).catch(() => undefined);
    const part = packet.parts.find(({ paths }) => paths.includes(lead.path));
    const snippet = view ? snippetOf(lead, view.text, part?.text ?? "") : "";
    left -= tokensIn(snippet);
    if (left < 0) break;
    if (snippet) snippets.push(snippet);
  }
  return snippets.length > 0 ? grouped("related_code", [INTRODUCTION, ...snippets]) : "";
}
