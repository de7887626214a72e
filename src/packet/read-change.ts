import { structuredPatch } from "diff";
import pLimit from "p-limit";
import type { Hunk } from "../common/diff.ts";
import { sum } from "../common/lists.ts";
import type { Unread } from "../report/report.ts";
import { readAttributes } from "./attributes.ts";
import { diffViewOf } from "./diff-view.ts";
import { bothPaths, exemptionByName, findExemptions, leavesExemption } from "./exemptions.ts";
import { type Fingerprints, fingerprintsOf } from "./fingerprints.ts";
import { type Guideline, isGuideline, readGuidelines } from "./guidelines.ts";
import { MAX_DIFF_LINES, MAX_FILES, tooLarge } from "./limits.ts";
import { isNotebook } from "./notebook.ts";
import { configRules } from "./patterns.ts";
import type { Change, ChangedFile, Code, Repository } from "./ports.ts";
import { type ShownFile, showFile } from "./show-file.ts";

const CONFIG_FILE = /^\.github\/council\.ya?ml$/;
const FILES_AT_ONCE = 8;
/** An exempt file with a longer diff keeps none of it. */
const MAX_EXEMPT_LINES = 20_000;

/** A file that needs no review. Its hunks can still hold the fix for a finding. */
export type Exempt = { path: string; why: string; hunks: Hunk[] };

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
  guidelines: Guideline[];
  /** Config and guideline files that the change edits. The default branch's versions apply. */
  changedSettings: string[];
};

const pathsOf = (files: ChangedFile[]): string[] => files.map(({ path }) => path);
const diffLinesOf = ({ hunks }: ChangedFile): number => sum(hunks.map(({ lines }) => lines.length));

function checkSize(files: ChangedFile[]): void {
  if (files.length > MAX_FILES) throw tooLarge(`over ${MAX_FILES} files`);
  if (sum(files.map(diffLinesOf)) > MAX_DIFF_LINES) throw tooLarge(`over ${MAX_DIFF_LINES} lines of diff`);
}

/** The hunks of an added or a removed file hold all of it, but a notebook is read from its text. */
function needsText({ path, status, hunks }: ChangedFile): boolean {
  if (status === "removed") return false;
  return isNotebook(path) || (status !== "added" && hunks.length > 0);
}

async function withEntries(repository: Repository, change: Change): Promise<Change> {
  if (!change.needsEntries) return change;
  const oldPathOf = ({ path, oldPath }: ChangedFile): string => oldPath ?? path;
  const [before, after] = await Promise.all([
    repository.entries(change.base, change.files.filter(({ status }) => status !== "added").map(oldPathOf)),
    repository.entries(change.commit, pathsOf(change.files.filter(({ status }) => status !== "removed"))),
  ]);
  const files = change.files.map((file) => {
    const old = file.status === "added" ? undefined : before.get(oldPathOf(file));
    const fresh = after.get(file.path);
    const sameContent = old !== undefined && old.blob === fresh?.blob;
    return {
      ...file,
      oldMode: old?.mode,
      mode: fresh?.mode ?? file.mode,
      opaque: sameContent ? undefined : file.opaque,
    };
  });
  return { ...change, files };
}

/** A renamed file, with all of its text as new. */
function asAdded(file: ChangedFile, text: string | undefined): ChangedFile {
  if (text === undefined) return { ...file, opaque: "no diff is available" };
  return { ...file, status: "added", hunks: structuredPatch("", "", "", text).hunks };
}

function exemptOf(file: ChangedFile, why: string): Exempt {
  const hunks = diffLinesOf(file) > MAX_EXEMPT_LINES ? [] : diffViewOf(file.path, file.hunks, undefined).hunks;
  return { path: file.path, why, hunks };
}

function settingsAmong(paths: string[], guidelines: Guideline[]): string[] {
  const imported = new Set(guidelines.map(({ path }) => path));
  return paths.filter((path) => CONFIG_FILE.test(path) || isGuideline(path) || imported.has(path));
}

export async function readChange(subject: Code, { ignore }: { ignore: readonly string[] }): Promise<ReadChange> {
  const { repository, trusted } = subject;
  const found = await subject.change();
  const whole = found ?? { commit: trusted, base: trusted, files: [] };
  const ignored = configRules(ignore);
  const wanted = whole.files.filter((file) => !exemptionByName(file, ignored));
  checkSize(wanted);

  // Asked for together, these share a request.
  const [change, texts, marked, guidelines] = await Promise.all([
    withEntries(repository, { ...whole, files: wanted }),
    repository.readMany(whole.commit, pathsOf(wanted.filter(needsText))),
    readAttributes(subject, wanted.flatMap(bothPaths)),
    readGuidelines(subject, pathsOf(wanted)),
  ]);
  const exemptions = await findExemptions(subject, change, { ignored, marked, texts });
  const showings = await pLimit(FILES_AT_ONCE).map(
    change.files.filter(({ path }) => !exemptions.has(path)),
    async (file) => {
      if (!leavesExemption(file, ignored, marked)) return showFile(repository, change, file, texts.get(file.path));
      const text = await repository.read(change.commit, file.path).catch(() => undefined);
      return showFile(repository, change, asAdded(file, text), text);
    },
  );

  const files = showings.flatMap(({ shown }) => shown ?? []);
  return {
    isChange: found !== undefined,
    commit: change.commit,
    base: change.base,
    fingerprints: fingerprintsOf(showings),
    files,
    exempt: whole.files.flatMap((file) => {
      const why = exemptionByName(file, ignored) ?? exemptions.get(file.path);
      return why ? exemptOf(file, why) : [];
    }),
    unreadable: showings.flatMap(({ path, unread }) => (unread ? { path, why: unread } : [])),
    masked: files.flatMap(({ path, masked }) => (masked.length > 0 ? { path, lines: masked } : [])),
    guidelines,
    changedSettings: settingsAmong(whole.files.flatMap(bothPaths), guidelines),
  };
}
