import { paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Unread } from "../report/report.ts";
import { type Fingerprints, sameEdits } from "./fingerprints.ts";
import type { ReadChange } from "./read-change.ts";
import type { ShownFile } from "./show-file.ts";

/** What an earlier verdict covered. */
export type Reviewed = { commit: string; fingerprints: Fingerprints; unread: Unread[] };

export type Scope = {
  /** The last review that counts. Only what differs from it, or what it left unread, is read. */
  reviewed?: Reviewed | undefined;
  /** Read only this file. */
  only?: string | undefined;
};

/** The files that are the subject of a run, and those that are only its background. */
type Focus = { chosen: ShownFile[]; background: ShownFile[]; note?: string; since?: string };

const NEW_LINES_ONLY =
  "This change was reviewed before. Report findings only on the lines marked + or - in the files shown for review: the rest was read then.";

/** A file's new hunks, if all that was reviewed of it still stands. Otherwise the whole of its diff. */
function dueIn(file: ShownFile, [, ...seen]: string[]): ShownFile {
  const prints = file.prints.hunks;
  const allStand = seen.length > 0 && seen.every((print) => prints.includes(print));
  const fresh = file.hunks.filter((_, index) => !seen.includes(prints[index] ?? ""));
  return allStand && fresh.length > 0 ? { ...file, hunks: fresh } : file;
}

export function focus({ files, fingerprints }: ReadChange, { reviewed, only }: Scope): Focus {
  const whole = { chosen: only ? files.filter(({ path }) => path === only) : files, background: [] };
  if (!reviewed || only) return whole;

  const before = new Map(Object.entries(reviewed.fingerprints));
  // Any other file may have leant on what was taken back.
  const takenBack = [...before.keys()].filter((path) => !Object.hasOwn(fingerprints, path));
  if (takenBack.length > 0) {
    const note = paragraphs(
      "An earlier version of this change also edited these files. Those edits were taken back.",
      tagged("taken_back", clip(takenBack.join("\n"), 2000)),
    );
    return { ...whole, note };
  }

  const unread = new Set(reviewed.unread.map(({ path }) => path));
  const isDue = ({ path }: ShownFile): boolean =>
    unread.has(path) || !sameEdits(fingerprints, reviewed.fingerprints, path);
  const due = files.filter(isDue);
  if (due.length === 0) return whole;
  return {
    chosen: due.map((file) => (unread.has(file.path) ? file : dueIn(file, before.get(file.path) ?? []))),
    background: files.filter((file) => !isDue(file)),
    note: NEW_LINES_ONLY,
    since: reviewed.commit,
  };
}
