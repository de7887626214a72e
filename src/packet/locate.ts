import { type Hunk, rowsOf } from "../common/diff.ts";
import { clip, splitLines } from "../common/text.ts";
import type { Anchor, Side } from "../findings/finding.ts";
import { numbered } from "./excerpt.ts";

const AROUND = 12;
const MAX_AROUND = 6000;
/** A shorter quote, such as `});`, is everywhere and so is evidence of nothing. */
const MIN_QUOTE = 4;

/** Consecutive lines of one side of a file, the first of which has the number `first`. */
type Stretch = { lines: string[]; first: number };
type Place = Omit<Anchor, "side" | "inDiff">;

export const squashed = (code: string): string => code.replace(/\s+/g, "");

/** Whitespace is ignored, since models re-indent what they quote. */
function* occurrences(
  { lines, first }: Stretch,
  quote: string,
): Generator<{ from: number; to: number; place(): Place }> {
  const pieces = lines.map(squashed);
  const text = pieces.join("");
  let line = 0;
  let end = pieces[0]?.length ?? 0;
  for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + 1)) {
    while (end <= at) end += pieces[++line]?.length ?? 0;
    const from = line;
    let to = line;
    for (let reach = end; reach < at + quote.length; ) reach += pieces[++to]?.length ?? 0;
    const start = Math.max(0, from - AROUND);
    const place = (): Place => ({
      from: first + from,
      to: first + to,
      lines: lines.slice(from, to + 1).join("\n"),
      around: clip(numbered(lines.slice(start, to + AROUND + 1), first + start), MAX_AROUND),
    });
    yield { from: first + from, to: first + to, place };
  }
}

const sideOf = (hunk: Hunk, without: "+" | "-"): Stretch => ({
  first: without === "+" ? hunk.oldStart : hunk.newStart,
  lines: rowsOf(hunk).flatMap(({ mark, text }) => (mark === without ? [] : text)),
});

/** Finds a quote in the new file or among the removed lines, nearest the cited line. */
export function locate(
  file: { text: string | undefined; hunks: Hunk[] },
  quoted: string,
  near: number,
  side?: Side,
): Anchor | undefined {
  const quote = squashed(quoted);
  if (quote.length < MIN_QUOTE) return undefined;
  let best: { distance: number; anchor(): Anchor } | undefined;
  const consider = (from: number, to: number, on: Side, anchor: () => Anchor): void => {
    const distance = Math.max(from - near, near - to, 0) + (side && side !== on ? 1e9 : 0);
    if (!best || distance < best.distance) best = { distance, anchor };
  };

  const fresh =
    file.text === undefined
      ? file.hunks.map((hunk) => sideOf(hunk, "-"))
      : [{ lines: splitLines(file.text), first: 1 }];
  for (const stretch of fresh) {
    for (const { from, to, place } of occurrences(stretch, quote)) {
      const inDiff = (): boolean =>
        file.hunks.some(({ newStart, newLines }) => from >= newStart && to < newStart + newLines);
      consider(from, to, "RIGHT", () => ({ ...place(), side: "RIGHT", inDiff: inDiff() }));
    }
  }
  for (const hunk of file.hunks) {
    const removed = rowsOf(hunk).flatMap((row) => (row.mark === "-" ? row.old : []));
    for (const { from, to, place } of occurrences(sideOf(hunk, "+"), quote)) {
      if (removed.some((line) => line >= from && line <= to))
        consider(from, to, "LEFT", () => ({ ...place(), side: "LEFT", inDiff: true }));
    }
  }
  return best?.anchor();
}
