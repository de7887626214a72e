import { masked } from "../../common/secrets.ts";
import { capitalised, clip } from "../../common/text.ts";
import { type Dismissal, type Finding, isOpen } from "../../findings/finding.ts";
import { dismiss, toStore } from "../../findings/lifecycle.ts";
import { md } from "../../report/blocks.ts";
import { standingLine } from "../../report/standing.ts";
import { isThreadOf, weighDismissal } from "../../state/current-findings.ts";
import type { DismissalRecord, Revision } from "../../state/schema.ts";
import { type ChangeState, isSameRevision, standingOf } from "../../state/standing.ts";
import type { CommandRequest } from "../1-parse-event.ts";
import { type Answer, plainAnswer } from "../answer.ts";
import type { Context } from "../context.ts";
import { failOn } from "../read-current.ts";

const MAX_REASON = 1000;
/** GitHub gives a comment's time in whole seconds. */
const ROUNDING_MS = 1000;
const NEEDS_ANOTHER = "The author's own word does not clear it: that takes another writer, or an admin.";

export type Dismissed = { answer: Answer; findings: Finding[] };
type Asked = { request: CommandRequest; text: string; under: number | undefined };

const refusal = (id: string, text: string): Dismissed => ({
  answer: { ...plainAnswer(id, text), refused: true },
  findings: [],
});

/** Splits `a3f9, b2c1 because…` into the findings that it names and the reason. */
function splitIds(text: string, findings: Finding[]): { named: Finding[]; why: string } {
  const named: Finding[] = [];
  let rest = text;
  for (;;) {
    const [whole = "", id = ""] = /^[`#"']?(\w+)[`"']?[\s,:;.-]*/.exec(rest) ?? [];
    const finding = findings.find((each) => each.id === id.toLowerCase());
    if (!finding) return { named, why: clip(masked(rest), MAX_REASON) };
    named.push(finding);
    rest = rest.slice(whole.length);
  }
}

/** The last revision that Council had told people about when the command was written. */
function revisionSeen(
  { at, comment }: CommandRequest,
  { history, conversation: { pull } }: Context,
): Revision | undefined {
  const isBefore = (time: string): boolean => Date.parse(time) < Date.parse(at) + ROUNDING_MS;
  const commentId = comment && !comment.inReview ? comment.id : Number.POSITIVE_INFINITY;
  const named = history.status?.record.named ?? [];
  if (named.length > 0) return named.findLast((each) => isBefore(each.at) && each.lastCommentId < commentId);
  return pull?.gate && isBefore(pull.gate.at) ? { commit: pull.head, baseBranch: pull.baseBranch } : undefined;
}

function whyNotAccepted(seen: Revision | undefined, state: ChangeState, { clears }: Dismissal): string | undefined {
  if (!clears) return NEEDS_ANOTHER;
  if (seen && isSameRevision(seen, state)) return undefined;
  const head = `\`${state.commit.slice(0, 7)}\``;
  return `Nothing was accepted, since Council had not yet named this version. The head is ${head}, into \`${state.baseBranch}\`. Look at it, then comment \`/council --dismiss unread\` again.`;
}

function whyNothingNamed(findings: Finding[]): string {
  const ids = findings.filter(isOpen).map(({ id }) => `\`${id}\``);
  const choices = ids.length > 0 ? `The open ones are ${ids.slice(0, 50).join(", ")}.` : "None is open.";
  return `That names no finding here. ${choices} Type \`/council --dismiss ID <why>\`, or \`/council --dismiss unread\`.`;
}

/** The answer to `--dismiss`, with the record that makes it last, and the findings that it dismisses. */
export async function planDismissal({ request, text, under }: Asked, context: Context): Promise<Dismissed> {
  const { conversation, history, config, hasAccess } = context;
  const { id, by } = request;
  const { state, findings } = await context.readCurrent();
  if (!state) return refusal(id, "Only a pull request has findings to dismiss.");
  const { named, why } = splitIds(text, findings);
  const dismissal = await weighDismissal({ by, how: "command", why }, conversation, hasAccess);

  function answer(said: string, { findings: after, accepted }: Pick<DismissalRecord, "findings" | "accepted">): Answer {
    const acceptances = accepted ? [accepted] : history.acceptances;
    const standing = standingOf({ ...history, acceptances, findings: after }, state as ChangeState, failOn(config));
    const record = { type: "dismissal" as const, at: new Date().toISOString(), findings: after.map(toStore), accepted };
    return { id, notice: said, blocks: [said, md`**Now:** ${capitalised(standingLine(standing))}`], record };
  }

  if (/^`?unread\b/i.test(text)) {
    const { unreviewed } = standingOf({ ...history, findings }, state, failOn(config));
    if (!unreviewed) return { answer: plainAnswer(id, "Nothing here is unreviewed."), findings: [] };
    const objection = whyNotAccepted(revisionSeen(request, context), state, dismissal);
    if (objection) return refusal(id, objection);
    const { commit, baseBranch } = state;
    const said = `${by} accepts \`${commit.slice(0, 7)}\` unreviewed. That holds for no later commit.`;
    return { answer: answer(said, { findings, accepted: { commit, baseBranch, by } }), findings: [] };
  }

  const thread = conversation.reviewThreads.find(({ notes }) => notes[0]?.id === under);
  const chosen = named.length > 0 ? named : findings.filter((finding) => thread && isThreadOf(thread, finding));
  if (chosen.length === 0) return refusal(id, whyNothingNamed(findings));
  const after = findings.map((finding) => (chosen.includes(finding) ? dismiss(finding, dismissal) : finding));
  const titles = chosen.map((finding) => `\`${finding.id}\` (${finding.title})`).join(", ");
  const said = `${by} dismissed ${titles}. ${dismissal.clears ? "" : NEEDS_ANOTHER}`.trim();
  return { answer: answer(said, { findings: after }), findings: chosen.map((finding) => ({ ...finding, dismissal })) };
}
