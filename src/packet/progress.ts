import { editsOf, type Hunk } from "../common/diff.ts";
import { digest } from "../common/digest.ts";
import type { Unread } from "../report/report.ts";
import type { ChangedFile } from "./subject.ts";

/**
 * Per path, a fingerprint of each edit with the line on each side of it. Moving an edit changes it.
 * A clean merge of the base does not, as git reports a conflict when changes touch.
 */
export type Fingerprints = Record<string, string[]>;

/** What an earlier verdict covered. */
export type Reviewed = { commit: string; fingerprints: Fingerprints; unread: Unread[] };

const printsOf = (hunk: Hunk): string[] =>
  editsOf(hunk).map(({ above, removed, added, below }) => digest(above, removed, added, below).slice(0, 8));

export const fingerprint = (file: ChangedFile): string[] =>
  file.hunks.length ? file.hunks.flatMap(printsOf) : [digest(file.status, file.oldPath).slice(0, 8)];

export const sameEdits = (a: string[], b: string[] | undefined): boolean => a.join() === b?.join();

/** The hunks of a changed file to read again: those with a new edit, or all when edits only moved or went. */
export function freshHunks(file: ChangedFile, seen: string[] = []): Hunk[] {
  const known = new Set(seen);
  const fresh = file.hunks.filter((hunk) => printsOf(hunk).some((print) => !known.has(print)));
  const repeats = fingerprint(file).filter((print) => known.has(print)).length > seen.length;
  return fresh.length && !repeats ? fresh : file.hunks;
}
