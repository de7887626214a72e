import { clip } from "../common/text.ts";
import type { Report } from "../report/report.ts";
import type { Finding, Settled } from "./finding.ts";

export const carry = (earlier: Finding[], settled: Settled[] = []): Finding[] =>
  earlier.map((finding) => {
    const change = settled.find(({ id }) => id === finding.id);
    if (change?.how === "fixed") return { ...finding, fixed: change.fix };
    if (change?.how === "conceded")
      return {
        ...finding,
        dismissal: { by: `${finding.seat}, who conceded`, how: "conceded", why: "", byAuthor: false, clears: true },
      };
    return change ? { ...finding, severity: change.severity, folded: undefined } : finding;
  });

export function toStore(report: Report, run: string): Finding[] {
  const earlier = report.earlier.map(({ url: _, dismissal, ...finding }) =>
    dismissal?.how === "conceded" ? { ...finding, dismissal } : finding,
  );
  const fresh = report.findings
    .filter(({ anchor }) => anchor)
    .map(({ anchor: _a, replies: _r, replacement: _p, ...finding }) => ({
      ...finding,
      run,
      title: clip(finding.title, 200),
      text: clip(finding.text, 600),
    }));
  return [...earlier, ...fresh];
}
