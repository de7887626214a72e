import type { Precedent } from "../common/precedent.ts";
import { capitalised, clip, count } from "../common/text.ts";
import type { Finding, Reply } from "../findings/finding.ts";
import { type Block, folded, type Inline, labelled, md } from "./blocks.ts";
import { fenced } from "./inert.ts";
import { toText } from "./markdown.ts";
import { suggestionOf } from "./suggestion.ts";

const MAX_QUOTED = 500;

export const agreementOn = ({ foundBy, panel }: Finding): string =>
  `${foundBy.length} of ${count(Math.max(panel, foundBy.length), "seat")}`;

export const linkTo = ({ title, url }: Pick<Precedent, "title"> & { url?: string | undefined }): Inline =>
  url ? { text: title, url } : title;

function precedentBlocks(precedent: Precedent | undefined): Block[] {
  if (!precedent) return [];
  const { kind, id, text, dissent = [], reopen = [] } = precedent;
  const label = kind === "dismissal" ? "Dismissed before" : "Goes against a decision";
  return [
    md`**${label}:** ${linkTo(precedent)} (${{ code: id }})`,
    text ? md`> ${clip(text, MAX_QUOTED)}` : "",
    labelled("Dissent at the time", clip(dissent.join(" · "), MAX_QUOTED)),
    labelled("What would reopen it", clip(reopen.join(" · "), MAX_QUOTED)),
  ];
}

/** What the author needs in order to act. */
function explanation({ text, fix, check, precedent }: Finding): Block[] {
  return [
    text,
    check?.adds.trim() ? md`**${check.by} adds:** ${check.adds}` : "",
    check?.unseen.trim() ? md`*This rests on ${check.unseen}, which the chair could not see.*` : "",
    ...precedentBlocks(precedent),
    labelled("Fix", fix),
  ];
}

const replyLine = ({ seat, act, text }: Reply): Block => md`**${seat}** ${act}: ${text}`;

/** Who found it, and what the chair saw. */
function evidenceOf(finding: Finding): Block {
  const { seat, echoes = [], check } = finding;
  const regraded = check?.regradedFrom ? `, and regraded it from ${check.regradedFrom}` : "";
  return folded(
    `Found by ${agreementOn(finding)}, and ${checkNote(finding)}`,
    md`**${seat}** wrote the above.`,
    ...echoes.map(replyLine),
    check?.reason.trim() ? replyLine({ seat: check.by, act: `checked${regraded}`, text: check.reason }) : "",
  );
}

function checkNote({ check }: Finding): string {
  if (!check) return "not checked by the chair";
  return check.unseen.trim() ? "checked in part by the chair" : "checked by the chair";
}

const proposedCode = ({ quote, replacement = "" }: Finding): Block => ({
  listing: replacement.trim() === quote.trim() ? "" : replacement,
});

/** The comments of a finding's review thread: its own, then one for each voice that disagrees. */
export function threadOf(finding: Finding): string[] {
  const { id, severity, title, replies = [] } = finding;
  const suggestion = suggestionOf(finding);
  const dismiss = { code: `/council --dismiss ${id} <why>` };
  const pieces = [
    toText([md`**${capitalised(severity)}:** ${title}`, ...explanation(finding)]),
    suggestion ? fenced(suggestion, "suggestion") : toText([proposedCode(finding)]),
    toText([evidenceOf(finding), md`<sub>Reply \`/council <question>\` to argue, or ${dismiss}.</sub>`]),
  ];
  return [pieces.filter(Boolean).join("\n\n"), ...replies.map((reply) => toText([replyLine(reply)]))];
}

/** All that a thread would have said below its title, for a finding that has none. */
export const detailsOf = (finding: Finding): Block[] => [
  { listing: finding.anchor ? "" : finding.quote },
  ...explanation(finding),
  proposedCode(finding),
  ...(finding.replies ?? []).map(replyLine),
  evidenceOf(finding),
];

function carriedLine(finding: Finding): Inline {
  const { id, severity, path, text, url, dismissal } = finding;
  const line = md`**${capitalised(severity)}** · ${linkTo(finding)} · ${{ code: path }} · id ${{ code: id }}`;
  if (dismissal) return md`${line} (dismissed by ${dismissal.by})`;
  // With no thread to link to, its words would be lost with the verdict that first had them.
  return url ? line : md`${line} · ${text}`;
}

/** Earlier findings that count. A dismissed blocker stays listed, with who dismissed it. */
export function carriedList(findings: Finding[]): Block {
  const standing = findings.filter((finding) => !finding.fixed && !finding.folded);
  return { list: standing.filter(({ dismissal, severity }) => !dismissal || severity === "blocker").map(carriedLine) };
}
