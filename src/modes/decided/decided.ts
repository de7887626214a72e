import { DECIDED_LABEL, type DecisionState } from "../../common/decision.ts";
import type { Precedent } from "../../common/precedent.ts";
import { paragraphs } from "../../common/tagged.ts";
import { describePrecedent } from "../../packet/precedents.ts";
import { type Block, folded, type Inline, md, section } from "../../report/blocks.ts";
import { toText } from "../../report/markdown.ts";
import { dissentLog } from "../../report/verdict.ts";
import { CHAIR } from "../../rounds/chair.ts";
import type { Run } from "../mode.ts";
import { allViews, attributed, describeEarlier, dissentFromDecision } from "./dissent.ts";
import { DRAFT_TASK, draft } from "./draft.ts";

const NOT_BINDING = "Reviews will not be held to this decision, since that takes someone with write access.";

const linkTo = ({ id, title, url }: Precedent): Inline => md`${url ? { text: title, url } : title} (${{ code: id }})`;

/** Code writes the decision, the decider and the words of the dissent. The chair drafts what surrounds them. */
export const decided: Run<"decided"> = async (meeting, { source: { packet }, earlier, by, byWriter, at }) => {
  const replaceable = byWriter === false ? [] : packet.memory.precedents.filter(({ kind }) => kind === "decision");
  const room = meeting.within("record", { context: [packet.brief], tools: [draft] });
  const chair = await room.ask("draft", CHAIR, {
    round: "Record",
    shape: draft,
    closing: true,
    prompt: () => paragraphs(...replaceable.map(describePrecedent), earlier && describeEarlier(earlier), DRAFT_TASK),
  });
  const answer = chair?.answer;
  const { title = "recorded", context = "", options = [], reopen = [] } = answer ?? {};
  const dissent = earlier && answer ? dissentFromDecision(earlier, answer) : [];
  const superseded = replaceable.filter(({ id }) => answer?.supersedes.includes(id));

  const decision = [packet.topic, md`Decided by ${by} on ${at.slice(0, 10)}.`];
  const record: Block[] = [
    section("Supersedes", { list: superseded.map(linkTo) }),
    section("Context", context),
    section("Options", { list: options }),
    section("Dissent as it stood", ...dissentLog(dissent)),
    section("Views as they stood", { list: earlier && !answer ? allViews(earlier) : [] }),
    section("What would reopen it", { list: reopen }),
  ];
  const markdown = toText([md`# ${title}`, section("Decision", ...decision), ...record]);
  const state: DecisionState = {
    decision: markdown,
    title: answer?.title ?? packet.topic,
    text: packet.topic,
    by,
    byWriter,
    dissent: dissent.map(attributed),
    reopen,
    supersedes: superseded.map(({ id }) => id),
  };
  return {
    headline: title,
    method: "decision record",
    blocks: [
      ...decision,
      ...record,
      byWriter === false ? NOT_BINDING : "",
      folded("As Markdown, to save as an ADR", { listing: markdown }),
    ],
    posts: [{ label: DECIDED_LABEL }],
    state,
  };
};
