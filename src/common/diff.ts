import { parsePatch, type StructuredPatchHunk } from "diff";

export type Hunk = StructuredPatchHunk;

/** One line of a hunk. A line that is missing from a side has the number that comes next there. */
export type Row = { mark: string; text: string; old: number; new: number };

/** A run of added and removed lines, with no unchanged line inside. */
export type Edit = { old: number; new: number; removed: string[]; added: string[] };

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
  for (const row of rowsOf(hunk)) {
    if (row.mark === " ") edit = undefined;
    else {
      if (!edit) {
        edit = { old: row.old, new: row.new, removed: [], added: [] };
        edits.push(edit);
      }
      edit[row.mark === "+" ? "added" : "removed"].push(row.text);
    }
  }
  return edits;
}
