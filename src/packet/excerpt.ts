import { editsOf, type Hunk, type Row, rowsOf } from "../common/diff.ts";
import { clip } from "../common/text.ts";
import { enclosingFunction } from "./enclosing.ts";
import { MAX_LINE } from "./limits.ts";

const MARGIN = 8;

export const numbered = (lines: string[], first: number): string =>
  lines.map((text, index) => `${first + index}   ${clip(text, MAX_LINE)}`).join("\n");

const shown = ({ mark, text, old, new: fresh }: Row): string =>
  `${mark === "-" ? old : fresh} ${mark} ${clip(text, MAX_LINE)}`;

/** The lines worth showing around the chosen hunks: each edit's function, or else a margin. */
function wantedLines(hunks: Hunk[], lines: string[]): Uint8Array {
  const wanted = new Uint8Array(lines.length + 2);
  for (const { new: first, added } of hunks.flatMap(editsOf)) {
    const last = first + Math.max(added.length - 1, 0);
    wanted.fill(1, Math.max(1, first - MARGIN), last + MARGIN + 1);
    for (const line of new Set([first, last])) {
      const around = enclosingFunction(lines, line);
      if (around) wanted.fill(1, around.from, around.to + 1);
    }
  }
  return wanted;
}

/** The chosen hunks as numbered lines, in the code around them. Other hunks appear as the code now stands. */
export function excerpt(hunks: Hunk[], lines: string[]): string[] {
  const wanted = wantedLines(hunks, lines);
  const out: string[] = [];
  let next = 1;
  const gap = (): void => {
    if (out.length > 0 && out.at(-1) !== "…") out.push("…");
  };
  const fillUpTo = (end: number): void => {
    for (; next < end && next <= lines.length; next++) {
      if (wanted[next]) out.push(numbered([lines[next - 1] ?? ""], next));
      else gap();
    }
  };
  for (const hunk of hunks) {
    fillUpTo(hunk.newStart);
    if (next < hunk.newStart) gap();
    for (const row of rowsOf(hunk)) out.push(shown(row));
    next = hunk.newStart + hunk.newLines;
  }
  fillUpTo(lines.length + 1);
  return out;
}
