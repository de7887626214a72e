import { digest } from "../common/digest.ts";
import { SEVERITIES, type Severity } from "../findings/finding.ts";
import type { PublicFinding, PublicReport } from "./json-schema.ts";

const RULES = {
  blocker: { level: "error", about: "A defect that must be fixed before the change is merged" },
  concern: { level: "warning", about: "A problem that should be fixed" },
  nit: { level: "note", about: "A small matter" },
} satisfies Record<Severity, object>;

const rule = (severity: Severity) => ({
  id: `council/${severity}`,
  shortDescription: { text: RULES[severity].about },
  defaultConfiguration: { level: RULES[severity].level },
});

/** A model words a finding anew on each run, and lines move. The code that it is about stays. */
const codeKey = ({ path, quote }: PublicFinding): string => digest(path, quote.replace(/\s+/g, ""));

/** Findings on the same code are told apart by a count, so that none hides another. */
function fingerprints(findings: PublicFinding[]): string[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const key = codeKey(finding);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return `${key}:${count}`;
  });
}

/** In a SARIF message, brackets make links and braces make placeholders. */
const literal = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

function result(finding: PublicFinding, fingerprint: string | undefined) {
  const { id, severity, path, line, end_line, side, title, text, fix, seats, panel } = finding;
  const startLine = Math.max(1, line);
  const removed = side === "base" ? "This is about lines that the change removed." : "";
  const paragraphs = [title, removed, text, fix && `Fix: ${fix}`].filter(Boolean);
  return {
    ruleId: `council/${severity}`,
    level: RULES[severity].level,
    message: { text: literal(paragraphs.join("\n\n")) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
          region: { startLine, endLine: Math.max(startLine, end_line) },
        },
      },
    ],
    // Code scanning matches alerts by this name alone.
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    properties: { id, seats, panel },
  };
}

/** An empty list of results must not read as clean, so an unreviewed change is an unsuccessful run. */
function invocation({ unreviewed, failure }: PublicReport) {
  const why = failure?.cause ?? unreviewed;
  if (!why) return { executionSuccessful: true };
  const notification = { level: "error", message: { text: literal(`Not reviewed: ${why}`) } };
  return { executionSuccessful: false, toolExecutionNotifications: [notification] };
}

/** The findings that count, as SARIF 2.1.0. Its readers would raise an alert for a folded one too. */
export function sarif(report: PublicReport, version: string): object {
  const findings = report.findings.filter(({ folded }) => !folded);
  const prints = fingerprints(findings);
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Council", version, rules: SEVERITIES.map(rule) } },
        invocations: [invocation(report)],
        results: findings.map((finding, index) => result(finding, prints[index])),
        properties: { state: report.state },
      },
    ],
  };
}
