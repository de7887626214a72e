import { MASK } from "../common/secrets.ts";
import { capitalised, count } from "../common/text.ts";
import { countOf, counts, type Finding, type Reply, SEVERITIES } from "../findings/finding.ts";
import { type Block, type Inline, labelled, md } from "./blocks.ts";
import { fenced, printable } from "./inert.ts";
import { toText } from "./markdown.ts";
import type { Report } from "./report.ts";

export const grounded = (report: Report): Finding[] => report.findings.filter(({ anchor }) => anchor);

export const openFindings = (report: Report): Finding[] => [...report.findings, ...report.earlier].filter(counts);

export const counted = (findings: Finding[]): string =>
  SEVERITIES.filter((severity) => countOf(findings, severity))
    .map((severity) => count(countOf(findings, severity), severity))
    .join(", ");

const withoutLineEnd = (code: string): string => code.replaceAll("\r", "").replace(/\n$/, "");

/** GitHub replaces the whole anchored range, so anything less exact than this would corrupt the file. */
function suggestion({ anchor, quote, replacement = "" }: Finding): string | undefined {
  const code = withoutLineEnd(replacement);
  const exact = anchor?.side === "RIGHT" && anchor.lines === withoutLineEnd(quote);
  const intact = printable(code) === code && !`${quote}${code}`.includes(MASK);
  return exact && intact && code.trim() && code !== anchor.lines ? fenced(code, "suggestion") : undefined;
}

const proposedCode = ({ quote, replacement = "" }: Finding): Block => ({
  listing: replacement.trim() === quote.trim() ? "" : replacement,
});

const replyLine = ({ seat, act, text }: Reply): Block => md`**${seat}** ${act}: ${text}`;

/** The comments of a finding's review thread: its own, then one for each other voice. */
export function threadOf(finding: Finding): string[] {
  const { severity, seat, title, text, fix, replies = [] } = finding;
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
  ...(finding.replies ?? []).map(replyLine),
];

function carriedLine({ severity, title, path, url, dismissal }: Finding): Inline {
  const name = url ? { text: title, url } : title;
  return md`**${capitalised(severity)}** ${name} in ${{ code: path }} ${dismissal ? `(dismissed by ${dismissal.by})` : ""}`;
}

/** Earlier findings that are open. A dismissed blocker stays listed, with who dismissed it. */
export const carriedList = (findings: Finding[]): Block => ({
  list: findings
    .filter(({ fixed, dismissal, severity }) => !fixed && (!dismissal || severity === "blocker"))
    .map(carriedLine),
});
