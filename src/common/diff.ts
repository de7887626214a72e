import { parsePatch, type StructuredPatchHunk } from "diff";

export type Hunk = StructuredPatchHunk;

/** One line of a hunk. A line that is missing from a side has the number that comes next there. */
export type Row = { mark: string; text: string; old: number; new: number };

/** A run of added and removed lines, with the unchanged line on each side of it. */
export type Edit = { old: number; new: number; removed: string[]; added: string[]; above: string; below: string };

/** GitHub's `patch` is the hunks of one file, without a header. */
export const hunksOf = (patch: string): Hunk[] => parsePatch(patch)[0]?.hunks ?? [];

export function rowsOf({ oldStart, newStart, lines }: Hunk): Row[] {
  let [old, fresh] = [oldStart, newStart];
  return lines
    .filter((line) => !line.startsWith("\\"))
    .map((line) => {
      const mark = line[0] ?? " ";
      const text = line.slice(1).replace(/\r$/, "");
      return { mark, text, old: mark === "+" ? old : old++, new: mark === "-" ? fresh : fresh++ };
    });
}

export function editsOf(hunk: Hunk): Edit[] {
  const edits: Edit[] = [];
  let edit: Edit | undefined;
  let above = "";
  for (const row of rowsOf(hunk)) {
    if (row.mark === " ") {
      if (edit) edit.below = row.text;
      [edit, above] = [undefined, row.text];
    } else {
      if (!edit) {
        edit = { old: row.old, new: row.new, removed: [], added: [], above, below: "" };
        edits.push(edit);
      }
      edit[row.mark === "+" ? "added" : "removed"].push(row.text);
    }
  }
  return edits;
}
