import { sum, unique } from "../common/lists.ts";
import { type Finding, SEVERITIES } from "../findings/finding.ts";
import type { History } from "../state/history.ts";

/** Each finding that was raised is in exactly one of the other five. */
export const COLUMNS = ["raised", "fixed", "dismissed", "conceded", "open", "folded"] as const;

export type Counts = Record<(typeof COLUMNS)[number], number>;

/** What one issue or pull request adds to the figures. */
export type Share = { runs: number; cents: number; findings: Finding[] };

export type Stats = {
  conversations: number;
  runs: number;
  dollars: number;
  findings: Counts;
  bySeverity: Record<string, Counts>;
  /** A finding counts for every seat that raised it. */
  bySeat: Record<string, Counts>;
  byAgreement: Record<string, Counts>;
};

export function shareOf({ runs, findings, verdicts, status }: History, since: Date): Share {
  const isRecent = (at = ""): boolean => new Date(at) >= since;
  const raisedAt = ({ at, run }: Finding): string | undefined => at ?? verdicts.find(({ id }) => id === run)?.record.at;
  const recent = runs.filter(({ at }) => isRecent(at));
  // The oldest runs of a very long conversation are kept only as a sum, which counts if it all began in time.
  const summed = isRecent(status?.notes[0]?.at) ? (status?.record.earlierCents ?? 0) : 0;
  return {
    runs: recent.length,
    cents: summed + sum(recent.map(({ cents }) => cents)),
    findings: findings.filter((finding) => isRecent(raisedAt(finding))),
  };
}

function fateOf({ fixed, dismissal, folded }: Finding): keyof Counts {
  if (fixed) return "fixed";
  if (dismissal) return dismissal.how === "conceded" ? "conceded" : "dismissed";
  return folded ? "folded" : "open";
}

function countsOf(findings: Finding[]): Counts {
  const counts = { raised: findings.length, fixed: 0, dismissed: 0, conceded: 0, open: 0, folded: 0 };
  for (const finding of findings) counts[fateOf(finding)] += 1;
  return counts;
}

function countsBy(
  findings: Finding[],
  groups: readonly string[],
  isIn: (finding: Finding, group: string) => boolean,
): Record<string, Counts> {
  return Object.fromEntries(
    groups.map((group) => [group, countsOf(findings.filter((finding) => isIn(finding, group)))]),
  );
}

/** What the chair adds has no seat behind it but its own. */
const seatsOf = ({ foundBy, seat }: Finding): string[] => (foundBy.length > 0 ? foundBy : [seat]);

/** Release 0.1.0 did not record the panel. */
const agreementOf = ({ foundBy, panel }: Finding): string =>
  panel > 0 ? `${foundBy.length} of ${panel}` : "not recorded";

export function totalOf(shares: Share[]): Stats {
  const findings = shares.flatMap((share) => share.findings);
  const seats = unique(findings.flatMap(seatsOf)).sort();
  const agreements = unique(findings.map(agreementOf)).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  return {
    conversations: shares.filter(({ runs }) => runs > 0).length,
    runs: sum(shares.map(({ runs }) => runs)),
    dollars: Math.round(sum(shares.map(({ cents }) => cents)) * 100) / 10_000,
    findings: countsOf(findings),
    bySeverity: countsBy(findings, SEVERITIES, (finding, severity) => finding.severity === severity),
    bySeat: countsBy(findings, seats, (finding, seat) => seatsOf(finding).includes(seat)),
    byAgreement: countsBy(findings, agreements, (finding, agreement) => agreementOf(finding) === agreement),
  };
}
