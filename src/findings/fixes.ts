import { unique } from "../common/lists.ts";
import type { Finding, Fix } from "./finding.ts";

/** Less than this, such as `});`, is everywhere and so is evidence of nothing. */
const MIN_QUOTE = 3;
const PROSE =
  /\.(md|markdown|rst|adoc)$|(^|\/)(README|CHANGELOG|CHANGES|LICENSE|NOTICE|AUTHORS)(\.txt)?$|(^|\/)docs?\/.*\.txt$/i;
const TEST = /(^|\/)(tests?|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$/i;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*\/|\* |# )/;

/** Files by path, at the commit where a finding was raised and at the head. */
export type Texts = { before: Map<string, string>; now: Map<string, string> };

/** Code without what a formatter changes: spacing, the kind of quotes, semicolons and trailing commas. */
const essence = (code: string): string =>
  code
    .replace(/[\s;]+/g, "")
    .replace(/['`]/g, '"')
    .replace(/,(?=[)\]}]|$)/g, "");

/** The same without comments, so that code which is commented out counts as gone. */
function essenceOf(path: string, text: string): string {
  const lines = text.split("\n");
  const kept = PROSE.test(path) ? lines : lines.filter((line) => !COMMENT_LINE.test(line));
  return essence(kept.join("\n"));
}

function timesIn(texts: Map<string, string>, path: string, quote: string): number {
  const wanted = essenceOf(path, quote);
  if (wanted.length < MIN_QUOTE) return 0;
  return essenceOf(path, texts.get(path) ?? "").split(wanted).length - 1;
}

/** Docs and tests do not run in production, so they fix only a finding of their own sort. */
const canFix = (path: string, finding: Finding): boolean =>
  [PROSE, TEST].every((sort) => !sort.test(path) || sort.test(finding.path));

/**
 * The fix, if the quoted code really was added or removed since the finding was raised.
 * It is counted over all the files given, so code that only moved between them, or within one, is no fix.
 */
export function verifyFix(
  finding: Finding,
  claimed: Pick<Fix, "commit" | "path" | "quote" | "how">,
  { before, now }: Texts,
): Fix | undefined {
  const { path, quote } = claimed;
  if (!canFix(path, finding)) return undefined;
  const growthIn = (each: string): number => timesIn(now, each, quote) - timesIn(before, each, quote);
  const here = growthIn(path);
  const overall = unique([...before.keys(), ...now.keys()]).reduce((total, each) => total + growthIn(each), 0);
  if (here === 0 || Math.sign(overall) !== Math.sign(here)) return undefined;
  return {
    ...claimed,
    side: here > 0 ? "RIGHT" : "LEFT",
    timesBefore: timesIn(before, path, quote),
    ownTimes: timesIn(now, finding.path, finding.quote),
  };
}

/** The files that `fixHolds` needs. */
export const pathsOfFixes = (findings: Finding[]): string[] =>
  unique(findings.flatMap(({ path, fixed }) => (fixed ? [path, fixed.path] : [])));

/** Whether the fixing change is still there, and the faulty one has not come back. */
export function fixHolds({ fixed, path, quote, side }: Finding, now: Map<string, string>): boolean {
  if (!fixed) return false;
  const fixTimes = timesIn(now, fixed.path, fixed.quote);
  const isThere = fixed.side === "RIGHT" ? fixTimes > fixed.timesBefore : fixTimes < fixed.timesBefore;
  const ownTimes = timesIn(now, path, quote);
  const cameBack = side === "RIGHT" ? ownTimes > fixed.ownTimes : ownTimes < fixed.ownTimes;
  return isThere && !cameBack;
}
