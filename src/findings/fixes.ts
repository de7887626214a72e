import { linesMarked } from "../common/diff.ts";
import { sum, unique } from "../common/lists.ts";
import { type Fingerprints, wholePrint } from "../packet/fingerprints.ts";
import type { Exempt } from "../packet/read-change.ts";
import { essenceOf, PROSE } from "./essence.ts";
import type { Finding, Fix } from "./finding.ts";

/** Less than this is everywhere, and so is evidence of nothing. */
const MIN_QUOTE = 3;
const MAX_WATCHED_FILES = 40;
const MAX_WATCHED_REVIEWS = 5;
const TEST = /(^|\/)(tests?|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$/i;

/** Files by path. */
type Texts = Map<string, string>;

/** A lockfile may be too large to read. The lines that the change adds to it then stand for it. */
export function withExemptLines(texts: Texts, exempt: Exempt[]): Texts {
  const added = exempt.map(({ path, hunks }) => [path, linesMarked(hunks, "+").join("\n")] as const);
  return new Map([...added, ...texts]);
}

/** Counts a quote in a file. Comments count only for a finding that is itself about one. */
function counterFor(finding: Finding): (texts: Texts, path: string, quote: string) => number {
  const options = { keepsComments: essenceOf(finding.path, finding.quote) === "" };
  return (texts, path, quote) => {
    const wanted = essenceOf(path, quote, options);
    if (wanted.length < MIN_QUOTE) return 0;
    return essenceOf(path, texts.get(path) ?? "", options).split(wanted).length - 1;
  };
}

/** Docs and tests do not run in production, so they fix only a finding of their own sort. */
const canFix = (path: string, finding: Finding): boolean =>
  [PROSE, TEST].every((sort) => !sort.test(path) || sort.test(finding.path));

/**
 * The fix, if the quoted code really was added or removed between two commits.
 * It is counted over all the files given, so code that only moved between them, or within one, is no fix.
 */
export function verifyFix(
  finding: Finding,
  claimed: Pick<Fix, "commit" | "path" | "quote" | "how">,
  { before, now }: { before: Texts; now: Texts },
): Fix | undefined {
  const { path, quote } = claimed;
  if (!canFix(path, finding)) return undefined;
  const timesIn = counterFor(finding);
  const growthIn = (each: string): number => timesIn(now, each, quote) - timesIn(before, each, quote);
  const here = growthIn(path);
  const changed = unique([...before.keys(), ...now.keys()]).filter((each) => before.get(each) !== now.get(each));
  if (here === 0 || Math.sign(sum(changed.map(growthIn))) !== Math.sign(here)) return undefined;
  return {
    ...claimed,
    side: here > 0 ? "RIGHT" : "LEFT",
    timesBefore: timesIn(before, path, quote),
    ownTimes: timesIn(now, finding.path, finding.quote),
  };
}

const printOf = (fingerprints: Fingerprints, path: string): string => wholePrint(fingerprints, path) ?? "";

/**
 * The chair may have quoted only a part of a fix, so the files are watched too. `unfixed` is the versions of the
 * change in which the finding was open, oldest first. Going back to one of them undoes the fix, and so does taking
 * any one file back to how it was in the last.
 */
export function undoneWhen(unfixed: Fingerprints[], fixed: Fingerprints): Record<string, string>[] {
  const differences = unfixed.slice(-MAX_WATCHED_REVIEWS).map((old) => {
    const paths = unique([...Object.keys(old), ...Object.keys(fixed)]);
    const differing = paths.filter((path) => printOf(old, path) !== printOf(fixed, path));
    return differing.slice(0, MAX_WATCHED_FILES).map((path) => [path, printOf(old, path)] as const);
  });
  // A file that came with the fix and is dropped again, such as a note, is watched only through the quote.
  const singleFiles = (differences.at(-1) ?? []).filter(([, print]) => print !== "").map((file) => [file]);
  return [...differences, ...singleFiles].filter(({ length }) => length > 0).map(Object.fromEntries);
}

/** The files that `fixHolds` needs. */
export const pathsOfFixes = (findings: Finding[]): string[] =>
  unique(findings.flatMap(({ path, fixed }) => (fixed ? [path, fixed.path] : [])));

/** Whether what a finding is about is still where it was raised. */
export const standsIn = (now: Texts, finding: Finding): boolean =>
  finding.side === "LEFT" || counterFor(finding)(now, finding.path, finding.quote) > 0;

/** Whether the fixing change is still there, and the faulty one has not come back. */
export function fixHolds(finding: Finding, now: Texts, fingerprints: Fingerprints | undefined): boolean {
  const { fixed, path, quote, side } = finding;
  if (!fixed) return false;
  const timesIn = counterFor(finding);
  const fixTimes = timesIn(now, fixed.path, fixed.quote);
  const isThere = fixed.side === "RIGHT" ? fixTimes > fixed.timesBefore : fixTimes < fixed.timesBefore;
  const ownTimes = timesIn(now, path, quote);
  const cameBack = side === "RIGHT" ? ownTimes > fixed.ownTimes : ownTimes < fixed.ownTimes;
  const isAsItWas = (files: Record<string, string>): boolean =>
    fingerprints !== undefined && Object.entries(files).every(([each, print]) => printOf(fingerprints, each) === print);
  return isThere && !cameBack && !fixed.undoneWhen?.some(isAsItWas);
}
