import { MASK } from "../common/secrets.ts";
import type { Anchor, Finding } from "../findings/finding.ts";
import { printable } from "./inert.ts";

const withoutLineEnd = (code: string): string => code.replaceAll("\r", "").replace(/\n$/, "");

const indentOf = (code: string): string => /^([ \t]*)\S/m.exec(code)?.[1] ?? "";

/** The lines above and below the anchor, nearest first. `around` shows each after its number and three spaces. */
function neighboursOf({ around, from, to }: Anchor): { above: string[]; below: string[] } {
  const rows = [...around.matchAll(/^(\d+) {3}(.*)$/gm)].map(([, line, text = ""]) => ({ line: Number(line), text }));
  const textsOf = (chosen: typeof rows): string[] => chosen.map(({ text }) => text);
  return {
    above: textsOf(rows.filter(({ line }) => line < from)).reverse(),
    below: textsOf(rows.filter(({ line }) => line > to)),
  };
}

/** Whether `lines` end with the lines that come next, so that the file would have them twice. */
function runsInto(lines: string[], next: string[]): boolean {
  return next.some((_, index) => {
    const overlap = next.slice(0, index + 1).join("\n");
    return !!overlap.trim() && lines.slice(-index - 1).join("\n") === overlap;
  });
}

function repeatsNeighbours(code: string, anchor: Anchor): boolean {
  const { above, below } = neighboursOf(anchor);
  const repeats = (lines: string[]): boolean => runsInto(lines, below) || runsInto(lines.toReversed(), above);
  return repeats(code.split("\n")) && !repeats(anchor.lines.split("\n"));
}

/** The code for a suggestion block. GitHub replaces the whole anchored range, so anything inexact would corrupt the file. */
export function suggestionOf({ anchor, quote, replacement = "" }: Finding): string | undefined {
  const code = withoutLineEnd(replacement);
  if (anchor?.side !== "RIGHT" || anchor.described || !code.trim() || code === anchor.lines) return undefined;
  const quotesWholeLines = anchor.lines === withoutLineEnd(quote);
  const isIntact = printable(code) === code && !`${quote}${code}`.includes(MASK);
  const keepsIndentation = indentOf(code).startsWith(indentOf(anchor.lines));
  return quotesWholeLines && isIntact && keepsIndentation && !repeatsNeighbours(code, anchor) ? code : undefined;
}
