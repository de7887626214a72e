import { DECIDED_LABEL, DecisionState } from "../common/decision.ts";
import { groupBy } from "../common/lists.ts";
import { count } from "../common/text.ts";
import type { HasAccess } from "../github/access.ts";
import type { Conversation } from "../github/conversation.ts";
import { type IssueNotes, type Reader, readComments, readLabelled } from "../github/memory-issues.ts";
import type { Note } from "../github/notes.ts";
import { recordsIn } from "../state/records.ts";
import { itemsIn, outlineOf, sectionOf } from "./outline.ts";
import type { Memory, Remembered } from "./remembered.ts";

const MAX_ISSUES = 1000;
/** Issues whose decision lies under more than a hundred later comments, and how far into each it is looked for. */
const MAX_BURIED = 5;
const MAX_BURIED_COMMENTS = 500;
const SIGNATURE = /(?:^|\n\n)Decided by (\S+) on [\d-]+\.$/;

/** Release 0.1.0 stored only the Markdown. Headings in it are all its own, since others' were made inert. */
const markdownOnly = DecisionState.pick({ decision: true }).transform(({ decision }): DecisionState => {
  const outline = outlineOf(decision);
  const signed = sectionOf(outline, /^decision$/i);
  return {
    decision,
    title: outline[0]?.heading ?? "",
    text: signed.replace(SIGNATURE, ""),
    by: SIGNATURE.exec(signed)?.[1]?.replaceAll("\\", "") ?? "",
    dissent: itemsIn(sectionOf(outline, /^dissent/i)),
    reopen: itemsIn(sectionOf(outline, /reopen/i)),
    supersedes: [],
  };
});

const anyDecision = DecisionState.or(markdownOnly);

export type Deciding = Reader & { conversation: Pick<Conversation, "repository" | "linked">; hasAccess: HasAccess };

/** The decisions that writers have recorded on one issue, oldest first. */
async function writersDecisions(
  number: number,
  notes: Note[],
  { conversation, hasAccess }: Deciding,
): Promise<Remembered[]> {
  const decisions: Remembered[] = [];
  for (const { record, notes: pages } of recordsIn({ repository: conversation.repository, number }, notes)) {
    if (record.type !== "verdict" || record.mode !== "decided") continue;
    const { data } = anyDecision.safeParse(record.state);
    if (!data?.by) continue;
    const { title, text, by, dissent, reopen, supersedes } = data;
    const options = sectionOf(outlineOf(data.decision), /^options$/i);
    const byWriter = data.byWriter ?? (await hasAccess(by, "write"));
    const where = { id: `decision-${number}`, url: pages[0]?.url ?? "", at: record.at };
    if (byWriter) decisions.push({ ...where, kind: "decision", title, text, options, dissent, reopen, supersedes });
  }
  return decisions;
}

/** A later decision on an issue replaces the earlier ones there, and what they had replaced stays replaced. */
function latestOf(decisions: Remembered[]): Remembered[] {
  const supersedes = decisions.flatMap((decision) => decision.supersedes ?? []);
  return decisions.slice(-1).map((latest) => ({ ...latest, supersedes }));
}

async function readLabelledDecisions(deciding: Deciding): Promise<Memory> {
  const decisionOn = async ({ number, notes }: IssueNotes): Promise<Remembered[]> =>
    latestOf(await writersDecisions(number, notes.items, deciding));

  const { items: issues, isWhole } = await readLabelled(deciding, DECIDED_LABEL, MAX_ISSUES);
  const found = await Promise.all(issues.map(decisionOn));
  const buried = issues.filter(({ notes }, index) => !notes.isWhole && found[index]?.length === 0);
  const reread = await Promise.all(
    buried.slice(0, MAX_BURIED).map(async ({ number }) => ({
      number,
      notes: await readComments(deciding, number, MAX_BURIED_COMMENTS),
    })),
  );
  const unread = buried.length - reread.filter(({ notes }) => notes.isWhole).length;
  const gaps: string[] = [];
  if (!isWhole) gaps.push(`Only the newest ${MAX_ISSUES} issues labelled "${DECIDED_LABEL}" were read.`);
  if (unread > 0) gaps.push(`${count(unread, "issue")} labelled "${DECIDED_LABEL}" had too many comments to read.`);
  return { remembered: [...found, ...(await Promise.all(reread.map(decisionOn)))].flat(), gaps };
}

/** The decisions on the issues that a pull request closes, with or without the label. They take no request. */
async function linkedDecisions(deciding: Deciding): Promise<Remembered[]> {
  const found = await Promise.all(
    deciding.conversation.linked.map(({ number, notes }) => writersDecisions(number, notes, deciding)),
  );
  return found.flatMap(latestOf).map((decision) => ({ ...decision, linked: true }));
}

export async function readDecisions(deciding: Deciding, anyLabelled: boolean): Promise<Memory> {
  const labelled = anyLabelled ? await readLabelledDecisions(deciding) : { remembered: [], gaps: [] };
  const all = [...labelled.remembered, ...(await linkedDecisions(deciding))];
  return { remembered: [...new Map(all.map((each) => [each.id, each])).values()], gaps: labelled.gaps };
}

/** Only an earlier decision can be superseded, so an issue that is decided anew stands again. */
export function withoutSuperseded(all: Remembered[]): Remembered[] {
  const claims = all.flatMap((each) => (each.supersedes ?? []).map((id) => ({ id, by: each })));
  const claimsOn = groupBy(claims, ({ id }) => id);
  const isSuperseded = (each: Remembered): boolean =>
    (claimsOn.get(each.id) ?? []).some(({ by }) => by !== each && (by.at ?? "") >= (each.at ?? ""));
  return all.filter((each) => each.kind !== "decision" || !isSuperseded(each));
}
