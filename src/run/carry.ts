import { clip } from "../common/text.ts";
import { trackingId } from "../publish/verdict.ts";
import { grounded } from "../report/findings.ts";
import type { Report, Settled, Tracked } from "../report/report.ts";

const MAX_TITLE = 200;
const MAX_TEXT = 600;

/** Earlier findings after a run. A withdrawn one is kept, so that it is not raised again. */
export const carry = (standing: Tracked[], settled: Settled[] = []): Tracked[] =>
  standing.flatMap((finding) => {
    const change = settled.find(({ id }) => id === finding.id);
    if (change?.how === "fixed") return [];
    if (change?.how === "withdrawn")
      return { ...finding, withdrawn: true, dismissedBy: `${finding.seat}, who conceded` };
    return change?.how === "regraded" ? { ...finding, severity: change.severity } : finding;
  });

/** All that stand after a run, as its record stores them. */
export function toStore(report: Report, run: string, commit: string): Tracked[] {
  // Links and people's dismissals are read from the thread each time, so that reopening a thread reopens its finding.
  const earlier = report.carried.map(({ url: _, dismissedBy, ...finding }) =>
    finding.withdrawn ? { ...finding, dismissedBy } : finding,
  );
  const fresh = grounded(report).map((finding): Tracked => {
    const { seat, severity, path, quote, title, text, anchor: { from: line = 1, side = "RIGHT" } = {} } = finding;
    return {
      id: trackingId(run, finding),
      run,
      commit,
      seat,
      severity,
      path,
      line,
      side,
      quote,
      title: clip(title, MAX_TITLE),
      text: clip(text, MAX_TEXT),
    };
  });
  return [...earlier, ...fresh];
}
