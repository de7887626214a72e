import { structuredPatch } from "diff";
import { type Edit, editsOf } from "../../common/diff.ts";
import { unique } from "../../common/lists.ts";
import { splitLines } from "../../common/text.ts";
import { enclosingFunction } from "../../packet/enclosing.ts";
import { isLockfile } from "../../packet/file-filters.ts";
import type { ChangedFile } from "../../packet/ports.ts";
import type { OpenPull, Pulls } from "../../packet/pulls.ts";

/** Git conflicts on edits that touch. The margin covers diffs that place one edit differently among repeated lines. */
const MARGIN = 3;
/** Two edits of one function this short collide in meaning, even where git can merge them. */
const SHORT_FUNCTION = 40;
const MAX_DRIFT = 4000;

/** Lines `from` up to but not including `to` of the base branch as it is now, or else the whole file. */
export type Region = { path: string; lines?: Lines };

/** `name` is that of the function around them, and `start` its first line if it is short. */
type Lines = { from: number; to: number; name: string; start?: number | undefined };

export function regionText({ path, lines }: Region): string {
  if (!lines) return `${path} (whole file)`;
  const last = lines.to - 1;
  const range = last > lines.from ? `${lines.from}-${last}` : lines.from;
  return lines.name ? `${path}:${range} (${lines.name})` : `${path}:${range}`;
}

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

function linesOf(from: number, to: number, file: string[]): Lines {
  const around = enclosingFunction(file, from);
  if (!around) return { from, to, name: "" };
  const isShort = around.to - around.from <= SHORT_FUNCTION;
  // Lines that are only inserted above a function's first are not in it.
  const isInside = to > from || from > around.from;
  return { from, to, name: around.name, start: isShort && isInside ? around.from : undefined };
}

/** A file's edits in today's line numbers, unless a version is missing or the base has drifted too far to tell. */
function editedRegions({ path, hunks }: ChangedFile, atFork?: string, atTip?: string): Region[] | undefined {
  if (atFork === undefined || atTip === undefined) return undefined;
  const patch = structuredPatch("", "", atFork, atTip, "", "", { context: 1, maxEditLength: MAX_DRIFT });
  if (!patch) return undefined;
  const drift = patch.hunks.flatMap(editsOf);
  const file = splitLines(atTip);
  return hunks.flatMap(editsOf).map(({ old, removed }) => {
    const [from, to] = carried(old, old + removed.length, drift);
    return { path, lines: linesOf(from, to, file) };
  });
}

/** The whole file, under each name that it has in the pull request or on the base. */
function wholeFile({ path, oldPath = path }: ChangedFile, renames: Map<string, string> | undefined): Region[] {
  return unique([path, oldPath, renames?.get(oldPath) ?? path]).map((name) => ({ path: name }));
}

/** A pull request's changes in the line numbers of `tip`, so that ones forked from different commits can be compared. */
export async function regionsOf(pulls: Pulls, pull: OpenPull, tip: string): Promise<Region[]> {
  const { files: all, forkPoint } = await pulls.changes(pull);
  const files = all.filter(({ path }) => !isLockfile(path));
  const edited = files.filter(({ status, hunks }) => status === "modified" && hunks.length > 0).map(({ path }) => path);
  const existing = files.filter(({ status }) => status !== "added").map(({ path, oldPath }) => oldPath ?? path);
  const [atFork, atTip] = await Promise.all([
    pulls.readMany(forkPoint, edited),
    forkPoint === tip ? undefined : pulls.readMany(tip, existing),
  ]);
  const hasLostFile = atTip && existing.some((path) => !atTip.has(path));
  const renames = hasLostFile ? await pulls.renames(forkPoint, tip) : undefined;
  return files.flatMap(
    (file) => editedRegions(file, atFork.get(file.path), (atTip ?? atFork).get(file.path)) ?? wholeFile(file, renames),
  );
}

export function collide(a: Region, b: Region): boolean {
  if (a.path !== b.path) return a.path.startsWith(`${b.path}/`) || b.path.startsWith(`${a.path}/`);
  if (!a.lines || !b.lines) return true;
  const sameFunction = a.lines.start !== undefined && a.lines.start === b.lines.start;
  return sameFunction || (a.lines.from <= b.lines.to + MARGIN && b.lines.from <= a.lines.to + MARGIN);
}
