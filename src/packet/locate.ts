import { type Hunk, rowsOf } from "../common/diff.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { clip, splitLines } from "../common/text.ts";
import type { Anchor, Side } from "../findings/finding.ts";
import { numbered } from "./excerpt.ts";
import { readingsOf } from "./quotes.ts";

const AROUND = 12;
const MAX_AROUND = 6000;
/** A shorter quote, such as `});`, is everywhere and so is evidence of nothing. */
const MIN_QUOTE = 4;

type Code = { text: string | undefined; hunks: Hunk[] };

/** Consecutive lines of one side of a file, the first of which has the number `first`. */
type Stretch = {
  side: Side;
  first: number;
  lines: string[];
  /** The lines without their whitespace, since models re-indent what they quote, and where each ends in that. */
  squashed: string;
  ends: number[];
  /** On the old side, the numbers of the removed lines. A quote there must touch one. */
  removed?: Set<number>;
};

type Occurrence = { stretch: Stretch; from: number; to: number };

export const squashed = (code: string): string => code.replace(/\s+/g, "");

function stretchOf(side: Side, first: number, lines: string[]): Stretch {
  const pieces = lines.map(squashed);
  const ends: number[] = [];
  for (const piece of pieces) ends.push((ends.at(-1) ?? 0) + piece.length);
  return { side, first, lines, squashed: pieces.join(""), ends };
}

function sidesOf(hunk: Hunk): Stretch[] {
  const rows = rowsOf(hunk);
  const without = (mark: string): string[] => rows.flatMap((row) => (row.mark === mark ? [] : row.text));
  const removed = new Set(rows.flatMap((row) => (row.mark === "-" ? row.old : [])));
  return [
    stretchOf("RIGHT", hunk.newStart, without("-")),
    { ...stretchOf("LEFT", hunk.oldStart, without("+")), removed },
  ];
}

/** Many findings can be about one long file, which is then prepared only once. */
const prepared = new WeakMap<Code, Stretch[]>();

const stretchesOf = (code: Code): Stretch[] =>
  getOrCreate(prepared, code, () => {
    const whole = code.text === undefined ? [] : [stretchOf("RIGHT", 1, splitLines(code.text))];
    return [...whole, ...code.hunks.flatMap(sidesOf)];
  });

function* occurrencesIn(stretch: Stretch, quote: string): Generator<Occurrence> {
  const { squashed: text, ends, first, removed } = stretch;
  let [start, end] = [0, 0];
  for (let at = text.indexOf(quote); at >= 0; at = text.indexOf(quote, at + 1)) {
    while ((ends[start] as number) <= at) start++;
    while ((ends[end] as number) < at + quote.length) end++;
    const numbers = Array.from({ length: end - start + 1 }, (_, offset) => first + start + offset);
    if (!removed || numbers.some((line) => removed.has(line))) yield { stretch, from: first + start, to: first + end };
  }
}

/** The nearest one on the side that was named, or else the nearest one. */
function bestOccurrence(code: Code, quote: string, near: number, side: Side | undefined): Occurrence | undefined {
  const distanceOf = ({ from, to }: Occurrence): number => Math.max(from - near, near - to, 0);
  const nearestIn = (stretches: Stretch[]): Occurrence | undefined => {
    let best: Occurrence | undefined;
    for (const stretch of stretches) {
      for (const found of occurrencesIn(stretch, quote)) {
        if (!best || distanceOf(found) < distanceOf(best)) best = found;
      }
    }
    return best;
  };
  const stretches = stretchesOf(code);
  return (
    nearestIn(stretches.filter((stretch) => stretch.side === side)) ??
    nearestIn(stretches.filter((stretch) => stretch.side !== side))
  );
}

function addsWithin(hunk: Hunk, from: number, to: number): boolean {
  if (hunk.newStart > to || hunk.newStart + hunk.newLines <= from) return false;
  return rowsOf(hunk).some((row) => row.mark === "+" && row.new >= from && row.new <= to);
}

function anchorOf({ stretch: { side, first, lines }, from, to }: Occurrence, hunks: Hunk[]): Anchor {
  const start = Math.max(first, from - AROUND);
  return {
    side,
    from,
    to,
    inDiff: side === "LEFT" || hunks.some(({ newStart, newLines }) => from >= newStart && to < newStart + newLines),
    changed: side === "LEFT" || hunks.some((hunk) => addsWithin(hunk, from, to)),
    lines: lines.slice(from - first, to - first + 1).join("\n"),
    around: clip(numbered(lines.slice(start - first, to - first + AROUND + 1), start), MAX_AROUND),
  };
}

/** Finds a quote in the new file or among the removed lines, nearest the cited line. */
export function locate(code: Code, quoted: string, near: number, side?: Side): Anchor | undefined {
  for (const reading of readingsOf(quoted)) {
    const quote = squashed(reading.text);
    const found = quote.length >= MIN_QUOTE && bestOccurrence(code, quote, near, reading.side ?? side);
    if (found) return anchorOf(found, code.hunks);
  }
  return undefined;
}
