import { createHash } from "node:crypto";
import { type Edit, editsOf, type Hunk, linesBefore } from "../common/diff.ts";
import { sum } from "../common/lists.ts";
import { splitLines } from "../common/text.ts";
import type { ChangedFile } from "./ports.ts";

/** Fingerprints are stored in comments. A change with more hunks than this keeps only one for each file. */
const MAX_HUNK_PRINTS = 200;

/** Per path: first the fingerprint of all that the change does to the file, then maybe one for each of its hunks. */
export type Fingerprints = Record<string, string[]>;

export type FilePrints = { whole: string; hunks: string[] };

/** 128 bits, since an author chooses both versions, and could search for two that match. */
const hash = (...values: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(values)).digest().subarray(0, 16).toString("base64url");

/**
 * Names each gap between the lines of a file: by the nearest pair of lines, there or above, that occurs only once,
 * and the distance from it. No two gaps share a name, and changes elsewhere in the file leave a name as it is.
 */
function gapNames(lines: string[]): (gap: number) => unknown {
  const pairs = Array.from(
    { length: lines.length + 1 },
    (_, gap) => `${lines[gap - 1] ?? "\r\n"}\n${lines[gap] ?? ""}`,
  );
  const counts = new Map<string, number>();
  for (const pair of pairs) counts.set(pair, (counts.get(pair) ?? 0) + 1);
  const landmarks: number[] = [];
  for (const [gap, pair] of pairs.entries()) landmarks.push(counts.get(pair) === 1 ? gap : (landmarks.at(-1) ?? 0));
  return (gap) => {
    const landmark = landmarks[gap] ?? 0;
    return [pairs[landmark], gap - landmark];
  };
}

/** Without the file's text, an edit's place is its line number, which a rebase may change. */
function editPrints(hunks: Hunk[], text: string | undefined): string[][] {
  const nameOf = text === undefined ? String : gapNames(linesBefore(splitLines(text), hunks));
  const print = ({ old, removed, above, below, exact }: Edit): string =>
    hash(nameOf(old - 1 + removed.length), above, exact, below);
  return hunks.map((hunk) => editsOf(hunk).map(print));
}

/** Where the lines do not tell all, as in a binary file, the id of the content stands in for them. */
export function printsOf(file: ChangedFile, text: string | undefined, linesTellAll: boolean): FilePrints {
  const { status, oldPath, oldMode, mode, blob, hunks } = file;
  const edits = editPrints(hunks, text);
  const modes = oldMode === mode ? [] : [oldMode, mode];
  return {
    // By edit, because a rebase can join two hunks or part them.
    whole: hash(status, oldPath, modes, edits.flat(), linesTellAll ? "" : blob),
    hunks: linesTellAll ? edits.map((prints) => hash(status, oldPath, modes, prints)) : [],
  };
}

export function fingerprintsOf(files: { path: string; prints: FilePrints }[]): Fingerprints {
  const byHunk = sum(files.map(({ prints }) => prints.hunks.length)) <= MAX_HUNK_PRINTS;
  return Object.fromEntries(files.map(({ path, prints }) => [path, [prints.whole, ...(byHunk ? prints.hunks : [])]]));
}

export const wholePrint = (fingerprints: Fingerprints, path: string): string | undefined =>
  Object.hasOwn(fingerprints, path) ? fingerprints[path]?.[0] : undefined;

/** Whether two versions of a change do the same to this file. */
export const sameEdits = (a: Fingerprints, b: Fingerprints, path: string): boolean =>
  wholePrint(a, path) === wholePrint(b, path);

/** Whether two versions of a change do the same to every file, as before and after a clean rebase. */
export const sameChange = (a: Fingerprints, b: Fingerprints): boolean =>
  [...Object.keys(a), ...Object.keys(b)].every((path) => sameEdits(a, b, path));
