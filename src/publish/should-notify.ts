import { counts } from "../findings/finding.ts";
import type { Report } from "../report/report.ts";

const hasNewFindings = ({ findings }: Report): boolean =>
  findings.some((finding) => counts(finding) && finding.severity !== "nit");

const worsensEarlier = ({ outcome }: Report): boolean =>
  outcome?.settled?.some(({ how }) => how === "raised again") ?? false;

const readWhole = ({ coverage }: Report): boolean => coverage !== undefined && coverage.unread.length === 0;

/**
 * Whether a verdict is posted, which sends mail, or only folded into the status comment.
 * `routine` means that nobody asked for this very run, as on a push.
 */
export function shouldNotify(report: Report, routine: boolean): boolean {
  if (!routine) return true;
  return hasNewFindings(report) || worsensEarlier(report) || report.outcome?.objects === true || !readWhole(report);
}
