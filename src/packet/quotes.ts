import { showInvisible } from "../common/invisible.ts";
import { splitLines } from "../common/text.ts";
import type { Side } from "../findings/finding.ts";

/** As an excerpt shows it, as a search does after the path, or as editors do. */
const LINE_NUMBER = /^\s*(\S+:|L)?\d+(\s*[:|]|(?=[\s+-]|$))/;
const SHORTENED = /… \[shortened\]\s*$/;

/** One way to read a quote. Its marks, if it has any, tell the side. */
type Reading = { text: string; side?: Side };

function withoutMarks(lines: string[]): Reading[] {
  const isMarked = (mark: string) => (line: string) => line.trimStart().startsWith(mark);
  const only = (mark: string, other: string, side: Side): Reading[] => {
    if (!lines.some(isMarked(mark))) return [];
    const kept = lines.filter((line) => !isMarked(other)(line));
    return [{ text: kept.map((line) => (isMarked(mark)(line) ? line.replace(mark, "") : line)).join("\n"), side }];
  };
  return [...only("+", "-", "RIGHT"), ...only("-", "+", "LEFT")];
}

/** What a quote may mean, the likeliest first: models copy the numbers and marks beside the code too. */
export function readingsOf(quote: string): Reading[] {
  const lines = splitLines(showInvisible(quote.replace(SHORTENED, "")));
  const unnumbered = lines.map((line) => line.replace(LINE_NUMBER, ""));
  const forms = unnumbered.join() === lines.join() ? [lines] : [lines, unnumbered];
  return forms.flatMap((form) => [{ text: form.join("\n") }, ...withoutMarks(form)]);
}

/** The changed files that a cited path may mean: `b/src/a.ts`, `a.ts` and `src\a.ts:12` all may mean `src/a.ts`. */
export function pathsMeantBy(cited: string, changed: string[]): string[] {
  const typed = cited.replace(/:\d+(-\d+)?$/, "").replace(/\\(?!u\{)/g, "/");
  const endsIn = (long: string, short: string): boolean => long === short || long.endsWith(`/${short}`);
  const longer = changed.filter((path) => endsIn(showInvisible(path), typed.replace(/^[ab]\//, "")));
  const shorter = changed.filter((path) => endsIn(typed, path)).sort((a, b) => b.length - a.length);
  return [...new Set([...shorter, ...longer])];
}
