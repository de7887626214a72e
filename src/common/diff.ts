import { parsePatch, type StructuredPatchHunk } from "diff";

export type Hunk = StructuredPatchHunk;

/** One line of a hunk. A line that is missing from a side has the number that comes next there. */
export type Row = { mark: string; text: string; old: number; new: number; ending: "\n" | "\r\n" | "" };

/** A run of added and removed lines, with the unchanged line on each side of it. */
export type Edit = {
  old: number;
  new: number;
  removed: string[];
  added: string[];
  above: string;
  below: string;
  /** Its lines with their marks and their endings. */
  exact: string[];
};

/** GitHub's `patch` is the hunks of one file, without a header. */
export const hunksOf = (patch: string): Hunk[] => parsePatch(patch)[0]?.hunks ?? [];

/** As in "\ No newline at end of file", which is about the line above it. */
const isRemark = (line: string | undefined): boolean => line?.[0] === "\\";

export function rowsOf({ oldStart, newStart, lines }: Hunk): Row[] {
  const rows: Row[] = [];
  const next = { old: oldStart, new: newStart };
  for (const [index, line] of lines.entries()) {
    if (isRemark(line)) continue;
    const mark = line[0] ?? " ";
    const ending = isRemark(lines[index + 1]) ? "" : line.endsWith("\r") ? "\r\n" : "\n";
    rows.push({ mark, text: line.slice(1, ending === "\r\n" ? -1 : undefined), old: next.old, new: next.new, ending });
    if (mark !== "+") next.old++;
    if (mark !== "-") next.new++;
  }
  return rows;
}

export function editsOf(hunk: Hunk): Edit[] {
  const edits: Edit[] = [];
  let edit: Edit | undefined;
  let above = "";
  for (const row of rowsOf(hunk)) {
    if (row.mark === " ") {
      if (edit) edit.below = row.text;
      edit = undefined;
      above = row.text;
      continue;
    }
    if (!edit) {
      edit = { old: row.old, new: row.new, removed: [], added: [], above, below: "", exact: [] };
      edits.push(edit);
    }
    edit[row.mark === "+" ? "added" : "removed"].push(row.text);
    edit.exact.push(row.mark + row.text + row.ending);
  }
  return edits;
}

/** The lines that some hunks add, or remove. */
export function linesMarked(hunks: Hunk[], mark: "+" | "-"): string[] {
  const marked = hunks.flatMap(({ lines }) => lines.filter((line) => line[0] === mark));
  return marked.map((line) => line.slice(1, line.endsWith("\r") ? -1 : undefined));
}

/** A file's lines before a change, from its lines after it. */
export function linesBefore(after: string[], hunks: Hunk[]): string[] {
  const stretches: string[][] = [];
  let next = 0;
  for (const edit of hunks.flatMap(editsOf)) {
    stretches.push(after.slice(next, edit.new - 1), edit.removed);
    next = edit.new - 1 + edit.added.length;
  }
  return [...stretches, after.slice(next)].flat();
}
