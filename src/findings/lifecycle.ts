import { clip } from "../common/text.ts";
import type { Dismissal, Finding, Settled } from "./finding.ts";
import { standsIn } from "./fixes.ts";

const MAX_TITLE = 200;
const MAX_TEXT = 600;

// A finding is raised in ground.ts and ruled on in rulings.ts. From then on it is open, fixed or dismissed.

/** Earlier findings after a run. `concession` is what a seat's conceding counts as, given who argued for it. */
export function settle(earlier: Finding[], settled: Settled[], concession: Dismissal | undefined): Finding[] {
  return earlier.map((finding) => {
    const change = settled.find(({ id }) => id === finding.id);
    if (!change) return finding;
    if (change.how === "fixed") return { ...finding, fixed: change.fix };
    if (change.how === "conceded") return concession ? dismiss(finding, concession) : finding;
    return { ...finding, severity: change.severity, folded: undefined };
  });
}

export const idsSettledAs = (how: Settled["how"], settled: Settled[] = []): string[] =>
  settled.filter((each) => each.how === how).map(({ id }) => id);

/** A dismissal that cleared a finding is not undone by a later one that cannot. */
export function dismiss(finding: Finding, dismissal: Dismissal): Finding {
  const staysAsItIs = finding.dismissal?.clears === true && !dismissal.clears;
  return staysAsItIs ? finding : { ...finding, dismissal };
}

/** A finding as a record keeps it. */
export function toStore(finding: Finding): Finding {
  const { anchor, replacement, check, echoes, replies, precedent, url, ...kept } = finding;
  const { title, text, fix } = kept;
  return { ...kept, title: clip(title, MAX_TITLE), text: clip(text, MAX_TEXT), fix: clip(fix, MAX_TEXT) };
}

export const hasOtherBase = (finding: Finding, baseBranch: string | undefined): boolean =>
  finding.baseBranch !== undefined && finding.baseBranch !== baseBranch;

/** A finding whose code is now the base's, and no longer the change's, waits until its own base is back. */
export function underBase(
  finding: Finding,
  baseBranch: string,
  changedPaths: string[],
  atHead: Map<string, string>,
): Finding {
  const isElsewhere = hasOtherBase(finding, baseBranch);
  // What was there before one base may be new to another.
  if (finding.folded === "there before" && isElsewhere) return { ...finding, onChangedLines: false };
  if (finding.folded && finding.folded !== "another base") return finding;
  const isInBase = isElsewhere && !changedPaths.includes(finding.path) && standsIn(atHead, finding);
  return { ...finding, folded: isInBase ? "another base" : undefined };
}
