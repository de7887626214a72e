import { editsOf, type Hunk } from "../common/diff.ts";
import { digest } from "../common/digest.ts";
import { paragraphs } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Unread } from "../report/report.ts";
import type { ChangedFile } from "./ports.ts";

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

const sameEdits = (a: string[], b: string[] | undefined): boolean => a.join() === b?.join();

/** The hunks of a changed file to read again: those with a new edit, or all when edits only moved or went. */
function freshHunks(file: ChangedFile, seen: string[] = []): Hunk[] {
  const known = new Set(seen);
  const fresh = file.hunks.filter((hunk) => printsOf(hunk).some((print) => !known.has(print)));
  const repeats = fingerprint(file).filter((print) => known.has(print)).length > seen.length;
  return fresh.length && !repeats ? fresh : file.hunks;
}

export type Scope = {
  /** Read only what changed since this. */
  reviewed?: Reviewed | undefined;
  /** A person asked: read what was left unread, and everything if nothing has changed. */
  asked?: boolean;
  /** Read only this file. */
  only?: string | undefined;
};

type Focus = {
  chosen: ChangedFile[];
  background: ChangedFile[];
  /** Files that were left unread before, and still are. */
  carried: Unread[];
  note: string;
  since: string | undefined;
  unchanged: boolean;
};

/** Decides which files are the subject of this run, and which are only its background. */
export function focus(files: ChangedFile[], fingerprints: Fingerprints, { reviewed, asked, only }: Scope): Focus {
  const whole = {
    chosen: only ? files.filter(({ path }) => path === only) : files,
    background: [],
    carried: [],
    note: "",
    since: undefined,
    unchanged: false,
  };
  if (!reviewed) return whole;
  const before = new Map(Object.entries(reviewed.fingerprints));
  const unread = new Set(reviewed.unread.map(({ path }) => path));
  const changed = (path: string): boolean => !sameEdits(fingerprints[path] ?? [], before.get(path));
  const undone = [...before.keys()].filter((path) => !Object.hasOwn(fingerprints, path));
  const due = new Set(files.filter(({ path }) => changed(path) || (asked && unread.has(path))));
  const unchanged = due.size === 0 && undone.length === 0;
  if (unchanged && asked) return whole;
  const note = paragraphs(
    "This change was reviewed before. Report findings only on the lines marked + or - in the files shown for review: they are new since then.",
    undone.length > 0 && `Since then, the edits to these files were taken back: ${clip(undone.join(", "), 2000)}`,
  );
  return {
    chosen: [...due].map((file) =>
      unread.has(file.path) ? file : { ...file, hunks: freshHunks(file, before.get(file.path)) },
    ),
    background: files.filter((file) => !due.has(file)),
    carried: reviewed.unread.filter(({ path }) => files.some((file) => file.path === path && !due.has(file))),
    note,
    since: reviewed.commit,
    unchanged,
  };
}
