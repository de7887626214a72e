import { clip } from "../common/text.ts";
import type { Dismissal, Finding, Settled } from "./finding.ts";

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

/** A finding about a file that only another base branch puts in the change waits until that base is back. */
export function underBase(finding: Finding, baseBranch: string, changedPaths: string[]): Finding {
  if (finding.folded && finding.folded !== "another base") return finding;
  const hasOtherBase = finding.baseBranch !== undefined && finding.baseBranch !== baseBranch;
  return { ...finding, folded: hasOtherBase && !changedPaths.includes(finding.path) ? "another base" : undefined };
}
