import { MASK } from "../common/secrets.ts";
import { capitalised, count } from "../common/text.ts";
import { type Block, type Inline, labelled, md } from "./blocks.ts";
import { fenced, printable } from "./inert.ts";
import { toText } from "./markdown.ts";
import { type Finding, type Report, SEVERITIES, type Severity, type Tracked } from "./report.ts";

type Graded = { severity: Severity };

export const worstFirst = (a: Graded, b: Graded): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

export const grounded = (report: Report): Finding[] => report.outcome?.findings?.filter(({ anchor }) => anchor) ?? [];

export const undismissed = (findings: Tracked[]): Tracked[] => findings.filter(({ dismissedBy }) => !dismissedBy);

/** This run's grounded findings, and the earlier ones that nobody fixed or dismissed. */
export const openFindings = (report: Report): Graded[] => [...grounded(report), ...undismissed(report.carried)];

export const countOf = (findings: Graded[], severity: Severity): number =>
  findings.filter((finding) => finding.severity === severity).length;

export const counted = (findings: Graded[]): string =>
  SEVERITIES.filter((severity) => countOf(findings, severity))
    .map((severity) => count(countOf(findings, severity), severity))
    .join(", ");

const withoutLineEnd = (code: string): string => code.replaceAll("\r", "").replace(/\n$/, "");

/** GitHub replaces the whole anchored range, so anything less exact than this would corrupt the file. */
function suggestion({ anchor, quote, replacement }: Finding): string | undefined {
  const code = withoutLineEnd(replacement);
  const exact = anchor?.side === "RIGHT" && anchor.lines === withoutLineEnd(quote);
  const intact = printable(code) === code && !`${quote}${code}`.includes(MASK);
  return exact && intact && code.trim() && code !== anchor.lines ? fenced(code, "suggestion") : undefined;
}

const proposedCode = ({ quote, replacement }: Finding): Block => ({
  listing: replacement.trim() === quote.trim() ? "" : replacement,
});

const replyLine = ({ seat, act, text }: Finding["replies"][number]): Block => md`**${seat}** ${act}: ${text}`;

/** The comments of a finding's review thread: its own, then one for each other voice. */
export function threadOf(finding: Finding): string[] {
  const { severity, seat, title, text, fix, replies } = finding;
  const opening = toText([md`**${capitalised(severity)}** · ${seat} · ${title}`, text, labelled("Fix", fix)]);
  const code = suggestion(finding) ?? toText([proposedCode(finding)]);
  return [`${opening}\n\n${code}`.trimEnd(), ...replies.map((reply) => toText([replyLine(reply)]))];
}

/** A finding that has no thread. */
export const inBody = (finding: Finding, place: Inline): Block[] => [
  md`**${capitalised(finding.severity)}** · ${finding.seat} · ${place} · ${finding.title}`,
  finding.text,
  { listing: finding.anchor ? "" : finding.quote },
  labelled("Fix", finding.fix),
  proposedCode(finding),
  ...finding.replies.map(replyLine),
];

function carriedLine({ severity, title, path, url, dismissedBy }: Tracked): Inline {
  const name = url ? { text: title, url } : title;
  return md`**${capitalised(severity)}** ${name} in ${{ code: path }} ${dismissedBy ? `(dismissed by ${dismissedBy})` : ""}`;
}

/** Earlier findings that are open. A dismissed blocker stays listed, with who dismissed it. */
export const carriedList = (findings: Tracked[]): Block => ({
  list: findings.filter(({ dismissedBy, severity }) => !dismissedBy || severity === "blocker").map(carriedLine),
});
