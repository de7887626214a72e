import { type Finding, worstFirst } from "../findings/finding.ts";
import type { PublicFinding, PublicReport } from "./json-schema.ts";
import { toText } from "./markdown.ts";
import type { Report, Standing } from "./report.ts";
import { verdict } from "./verdict.ts";

const NO_STANDING = "no change was reviewed";

/** A dismissal that does not clear the gate leaves something to do, so its finding stays listed. */
const stillStands = ({ fixed, dismissal }: Finding): boolean => !fixed && !dismissal?.clears;

const publicFinding = (finding: Finding): PublicFinding => ({
  id: finding.id,
  severity: finding.severity,
  path: finding.path,
  line: finding.anchor?.from ?? finding.line,
  end_line: finding.anchor?.to ?? finding.line,
  side: finding.side === "LEFT" ? "base" : "head",
  commit: finding.commit,
  quote: finding.quote,
  title: finding.title,
  text: finding.text,
  fix: finding.fix,
  seats: finding.foundBy,
  panel: finding.panel,
  folded: finding.folded ?? null,
  dismissed_by: finding.dismissal?.by ?? null,
  url: finding.url ?? null,
});

const listed = (findings: Finding[]): PublicFinding[] =>
  findings.filter(stillStands).sort(worstFirst).map(publicFinding);

/** The public form of where a change stands, when no seat was convened. */
export const publicStanding = (standing: Standing | undefined): PublicReport => ({
  version: 1,
  state: standing?.state ?? "unreviewed",
  unreviewed: standing ? standing.unreviewed || null : NO_STANDING,
  commit: standing?.commit ?? null,
  unread: standing?.unread.map(({ path, why }) => ({ path, why })) ?? [],
  findings: listed(standing?.findings ?? []),
  positions: [],
  dissent: [],
  verdict: null,
  failure: null,
  seats: [],
  gaps: [],
  cost: { dollars: 0, calls: 0, seconds: 0 },
});

/** The public form of a run. docs/report.schema.json describes it. */
export function publicReport(report: Report, standing = report.standing): PublicReport {
  const { minutes, outcome, failure } = report;
  return {
    ...publicStanding(standing),
    findings: listed(standing?.findings ?? [...report.findings, ...report.earlier]),
    positions: minutes.said.map(({ seat, round, tags, lead, rest }) => ({
      seat,
      round,
      tags: tags.filter(Boolean),
      text: lead,
      detail: toText(rest),
    })),
    dissent: (outcome?.dissent ?? []).map(({ seat, words, fate, why }) => ({ seat, text: words, fate, why })),
    verdict: toText(verdict(report).body, { said: minutes.said }),
    failure: failure ? { cause: failure.cause, fix: failure.fix } : null,
    seats: minutes.seats.map(({ name, model, heard }) => ({ name, model, answered: heard })),
    gaps: minutes.gaps.map(({ kind, seat, round, why }) => ({ kind, seat, round, why })),
    cost: { dollars: Number((minutes.cents / 100).toFixed(6)), calls: minutes.calls, seconds: report.seconds },
  };
}
