import { structuredPatch } from "diff";
import { type Edit, editsOf } from "../../common/diff.ts";
import { unique } from "../../common/lists.ts";
import { splitLines } from "../../common/text.ts";
import { enclosingFunction } from "../../packet/enclosing.ts";
import { isLockfile } from "../../packet/file-filters.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";

/** Git conflicts on edits that touch. The margin covers diffs that place one edit differently among repeated lines. */
const MARGIN = 3;
/** Two edits of one function this short collide in meaning, even where git can merge them. */
const SHORT_FUNCTION = 40;
const MAX_DRIFT = 4000;

/** Lines `from` up to but not including `to` of the base branch as it is now, or else the whole file. */
export type Region = { path: string; lines?: { from: number; to: number; name: string; start?: number | undefined } };

export const regionText = ({ path, lines }: Region): string =>
  lines
    ? `${path}:${lines.from}${lines.to - 1 > lines.from ? `-${lines.to - 1}` : ""}${lines.name && ` (${lines.name})`}`
    : `${path} (whole file)`;

/** Where a range of the old file is in the new one. It grows to cover any drift that it touches. */
function carried(from: number, to: number, drift: Edit[]): [number, number] {
  let [start, end] = [from, to];
  for (const { old, new: fresh, removed, added } of drift) {
    const oldEnd = old + removed.length;
    if (oldEnd < from) start = from + fresh + added.length - oldEnd;
    else if (old <= from) start = Math.min(start, fresh);
    if (old <= to) end = Math.max(to - oldEnd, 0) + fresh + added.length;
  }
  return [start, end];
}

/** A pull request's changes in the line numbers of `tip`, so that ones forked from different commits can be compared. */
export async function regionsOf(pulls: Pulls, pull: OpenPull, tip: string): Promise<Region[]> {
  const { files: all, forkPoint } = await pulls.changes(pull);
  const files = all.filter(({ path }) => !isLockfile(path));
  const edited = files.filter(({ status, hunks }) => status === "modified" && hunks.length > 0);
  const existing = files.flatMap(({ status, path, oldPath }) => (status === "added" ? [] : (oldPath ?? path)));
  const [before, now] = await Promise.all([
    pulls.readMany(
      forkPoint,
      edited.map(({ path }) => path),
    ),
    forkPoint === tip ? undefined : pulls.readMany(tip, existing),
  ]);
  const renames = now && existing.some((path) => !now.has(path)) ? await pulls.renames(forkPoint, tip) : undefined;

  return files.flatMap(({ path, oldPath, hunks }): Region[] => {
    const [old, current] = [before.get(path), (now ?? before).get(path)];
    const patch =
      old !== undefined &&
      current !== undefined &&
      structuredPatch("", "", old, current, "", "", { context: 1, maxEditLength: MAX_DRIFT });
    if (!patch)
      return unique([path, oldPath, renames?.get(oldPath ?? path)]).flatMap((each) => (each ? { path: each } : []));
    const drift = patch.hunks.flatMap(editsOf);
    const lines = splitLines(current);
    return hunks.flatMap(editsOf).map((edit) => {
      const [from, to] = carried(edit.old, edit.old + edit.removed.length, drift);
      const around = enclosingFunction(lines, from);
      const start =
        around && around.to - around.from <= SHORT_FUNCTION && (to > from || from > around.from)
          ? around.from
          : undefined;
      return { path, lines: { from, to, name: around?.name ?? "", start } };
    });
  });
}

export function collide(a: Region, b: Region): boolean {
  if (a.path !== b.path) return a.path.startsWith(`${b.path}/`) || b.path.startsWith(`${a.path}/`);
  if (!a.lines || !b.lines) return true;
  const sameFunction = a.lines.start !== undefined && a.lines.start === b.lines.start;
  return sameFunction || (a.lines.from <= b.lines.to + MARGIN && b.lines.from <= a.lines.to + MARGIN);
}
