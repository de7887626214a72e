import { setImmediate as nextTurn } from "node:timers/promises";
import type { RE2JS } from "re2js";
import { messageOf } from "../common/failure.ts";
import { showInvisible } from "../common/invisible.ts";
import { readEach } from "../common/read-each.ts";
import { MASK } from "../common/secrets.ts";
import { clip, splitLines } from "../common/text.ts";
import { isLockfile } from "./file-filters.ts";
import { literalsOf } from "./literals.ts";
import { isNotebook } from "./notebook.ts";
import type { Repository } from "./ports.ts";
import type { ReadView } from "./view.ts";

const MAX_MATCHES = 60;
const MAX_SHOWN_CHARS = 200;
/** Only a pattern with no fixed string in it can take this long. */
const SEARCH_MS = 20_000;
/** Then the other runs of the process get a turn. */
const TURN_MS = 10;
const FILES_AT_ONCE = 10;

export type Search = { revision: string; pattern: string; folder: string };

async function compile(pattern: string): Promise<RE2JS> {
  const { RE2JS } = await import("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new Error(`Not a valid RE2 pattern: ${messageOf(error)}`);
  }
}

/** The files in which the pattern may match, a few at a time. */
async function* likelyFiles(
  repository: Repository,
  { revision, pattern, folder }: Search,
  expression: RE2JS,
): AsyncGenerator<string[]> {
  const seen = new Set<string>();
  const waiting: string[] = [];
  let deadline: number | undefined;
  for await (const lines of repository.linesWith(revision, literalsOf(pattern), folder)) {
    deadline ??= Date.now() + SEARCH_MS;
    let turnEnds = Date.now() + TURN_MS;
    for (const { path, line } of lines) {
      if (seen.has(path) || isLockfile(path)) continue;
      // A notebook's lines are still JSON here.
      if (isNotebook(path) || expression.test(line)) {
        seen.add(path);
        waiting.push(path);
      }
      if (waiting.length === FILES_AT_ONCE) yield waiting.splice(0);
      if (Date.now() < turnEnds) continue;
      if (Date.now() > deadline)
        throw new Error("The search took too long. Name a folder, or put a fixed word in the pattern.");
      await nextTurn();
      turnEnds = Date.now() + TURN_MS;
    }
  }
  yield waiting;
}

/** Only what lies between masks is matched, so that a pattern cannot spell out a secret. */
function matchesIn(path: string, text: string, expression: RE2JS): string[] {
  return splitLines(text).flatMap((line, index) =>
    line.split(MASK).some((piece) => expression.test(piece))
      ? `${showInvisible(path)}:${index + 1}: ${clip(line.trim(), MAX_SHOWN_CHARS)}`
      : [],
  );
}

export async function searchRepository(repository: Repository, readView: ReadView, search: Search): Promise<string> {
  const expression = await compile(search.pattern);
  let matches: string[] = [];
  for await (const paths of likelyFiles(repository, search, expression)) {
    const views = await readEach(paths, (path) => readView(search.revision, path));
    for (const [path, { text }] of views) matches = matches.concat(matchesIn(path, text, expression));
    if (matches.length > MAX_MATCHES)
      return `${matches.slice(0, MAX_MATCHES).join("\n")}\n(There are more. Narrow the search.)`;
  }
  return matches.join("\n") || "No matches.";
}
