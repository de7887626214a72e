import { unique } from "../common/lists.ts";
import { count } from "../common/text.ts";
import { countOf, counts, type Finding, SEVERITIES, weighs } from "../findings/finding.ts";
import type { Standing } from "./report.ts";

/** "1 blocker, 2 concerns" */
export function bySeverity(findings: Finding[]): string {
  const present = SEVERITIES.filter((severity) => countOf(findings, severity) > 0);
  return present.map((severity) => count(countOf(findings, severity), severity)).join(", ");
}

/** Nothing when the change is unreviewed and has none: that is not the same as zero. */
export function blockersOf({ findings, unreviewed }: Standing): number | undefined {
  const blockers = countOf(findings.filter(weighs), "blocker");
  return blockers === 0 && unreviewed ? undefined : blockers;
}

const dismisser = ({ dismissal }: Finding): string => (dismissal?.byAuthor ? "the author" : (dismissal?.by ?? ""));

/** Blockers are named whoever dismissed them. A lesser finding is named when it is all that blocks. */
function dismissedLine({ findings, state }: Standing): string {
  const dismissed = findings.filter(({ dismissal, fixed, folded }) => dismissal && !fixed && !folded);
  const blocksAlone = (finding: Finding): boolean =>
    state === "blocked" && weighs(finding) && finding.severity === "concern";
  const named = dismissed.filter((finding) => finding.severity === "blocker" || blocksAlone(finding));
  if (named.length === 0) return "";
  return `${bySeverity(named)} dismissed by ${unique(named.map(dismisser)).join(" and ")}`;
}

function coverageLine({ unreviewed, acceptedBy }: Standing): string {
  if (acceptedBy) return `accepted unreviewed by ${acceptedBy}`;
  return unreviewed ? `not reviewed: ${unreviewed}` : "";
}

/** The counts and the coverage. A verdict puts its own headline before them. */
export function findingsLine(standing: Standing): string {
  const parts = [bySeverity(standing.findings.filter(counts)), dismissedLine(standing), coverageLine(standing)];
  const said = parts.filter(Boolean).join(" · ");
  if (said) return said;
  if (standing.onlyExempt.length > 0) return "nothing to review";
  return standing.findings.length > 0 ? "no open findings" : "no findings";
}

/** Where a change stands, in the words that the headline, the status comment and the commit status share. */
export const standingLine = (standing: Standing): string =>
  [standing.objection, findingsLine(standing)].filter(Boolean).join(" · ");
