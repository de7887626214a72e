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
  const { id, severity, path, line, side, quote, seat, foundBy, panel, folded, commit, run, at, fixed, dismissal } =
    finding;
  const words = {
    title: clip(finding.title, MAX_TITLE),
    text: clip(finding.text, MAX_TEXT),
    fix: clip(finding.fix, MAX_TEXT),
  };
  return {
    id,
    severity,
    path,
    line,
    side,
    quote,
    ...words,
    seat,
    foundBy,
    panel,
    folded,
    commit,
    run,
    at,
    fixed,
    dismissal,
  };
}
