import type { Hunk } from "../common/diff.ts";
import { rowsOf } from "../common/diff.ts";
import { Failure } from "../common/failure.ts";
import { sum } from "../common/lists.ts";
import { MASK, masked } from "../common/secrets.ts";
import type { Unread } from "../report/report.ts";
import { isLockfile, matcher, reasonToLeaveOut, reasonUnreadable } from "./file-filters.ts";
import { type FilePrints, type Fingerprints, fingerprintsOf, printsOf } from "./fingerprints.ts";
import { readGuidelines } from "./guidelines.ts";
import { MAX_DIFF_LINES, MAX_FILES, MAX_LINE, tooLarge } from "./limits.ts";
import type { ChangedFile, Subject } from "./ports.ts";

const TRIES = 3;

/** A file that needs no review. Its hunks can still hold the fix for a finding. */
export type Exempt = { path: string; why: string; hunks: Hunk[] };

/** A changed file as seats may see it, masked. */
export type ShownFile = Pick<ChangedFile, "path" | "oldPath" | "status" | "hunks"> & {
  /** Its new text, unless the hunks hold all of it. */
  text?: string | undefined;
  prints: FilePrints;
};

/** A change, with every file sorted into shown, exempt or unreadable. It is plain JSON, and holds no secret. */
export type ReadChange = {
  /** False on an issue, where both commits are the default branch's. */
  isChange: boolean;
  commit: string;
  base: string;
  /** Of every changed file that is not exempt. */
  fingerprints: Fingerprints;
  files: ShownFile[];
  exempt: Exempt[];
  /** A file that can be shown only in part is both here and in `files`. */
  unreadable: Unread[];
  /** The added lines in which a secret was masked. */
  masked: { path: string; lines: number[] }[];
  /** Config and guideline files that the change edits. The default branch's versions apply. */
  changedSettings: string[];
};

async function fetchChange(subject: Subject, ignored: (path: string) => boolean) {
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const change = await subject.change();
    const all = change?.files ?? [];
    const wanted = all.filter(({ path }) => !ignored(path) && !isLockfile(path));
    const lines = sum(wanted.flatMap(({ hunks }) => hunks.map((hunk) => hunk.lines.length)));
    if (wanted.length > MAX_FILES) throw tooLarge(`over ${MAX_FILES} files`);
    if (lines > MAX_DIFF_LINES) throw tooLarge(`over ${MAX_DIFF_LINES} lines of diff`);
    const edited = wanted.filter(({ status, hunks }) => hunks.length && status !== "added" && status !== "removed");
    const commit = change?.commit ?? subject.trusted;
    const [texts, guidelines, current = true] = await Promise.all([
      subject.repository.readMany(
        commit,
        edited.map(({ path }) => path),
      ),
      readGuidelines(
        subject,
        wanted.map(({ path }) => path),
        {},
      ),
      change?.isCurrent(),
    ]);
    if (current) return { all, commit, base: change?.base, texts, guidelines };
  }
  throw new Failure("The pull request kept changing while it was read.", "Try again when the pushes have stopped.");
}

export async function readChange(subject: Subject, { ignore }: { ignore: readonly string[] }): Promise<ReadChange> {
  const ignored = matcher(ignore);
  const { all, commit, base, texts, guidelines } = await fetchChange(subject, ignored);
  const exempt: Exempt[] = [];
  const unreadable: Unread[] = [];
  const files: ShownFile[] = [];
  const printed: { path: string; prints: FilePrints }[] = [];
  for (const file of all) {
    const { path, oldPath, status, hunks } = file;
    const text = texts.get(path);
    const why = ignored(path) ? "ignored by config" : reasonToLeaveOut(file, text ?? "", guidelines.generated(path));
    if (why) {
      exempt.push({ path, why, hunks: masked(hunks) });
      continue;
    }
    const impossible = reasonUnreadable(file);
    const prints = printsOf(file, text, !impossible);
    printed.push({ path, prints });
    if (impossible) {
      unreadable.push({ path, why: impossible });
      continue;
    }
    // The marks of a diff would hide a secret that spans lines, so both sides are searched without them.
    const sides = ["+", "-"].map((other) =>
      hunks.flatMap(({ lines }) => lines.flatMap((line) => (line[0] === other ? [] : line.slice(1)))),
    );
    files.push({ path, oldPath, status, prints, ...masked({ hunks, text }, sides.flat().join("\n")) });
    if (sides[1]?.some((line) => line.length > MAX_LINE))
      unreadable.push({ path, why: `only the ends of lines over ${MAX_LINE} characters` });
  }
  const maskedLines = files.map(({ path, hunks }) => ({
    path,
    lines: hunks.flatMap(rowsOf).flatMap((row) => (row.mark === "+" && row.text.includes(MASK) ? row.new : [])),
  }));
  return {
    isChange: base !== undefined,
    commit,
    base: base ?? commit,
    fingerprints: fingerprintsOf(printed),
    files,
    exempt,
    unreadable,
    masked: maskedLines.filter(({ lines }) => lines.length > 0),
    changedSettings: all
      .map(({ path }) => path)
      .filter((path) =>
        /^\.github\/(council\.ya?ml|copilot-instructions\.md)$|(^|\/)(REVIEW|AGENTS|CLAUDE)\.md$/.test(path),
      ),
  };
}
