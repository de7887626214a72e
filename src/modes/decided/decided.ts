import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { required } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import { type Block, folded, md, section } from "../../report/blocks.ts";
import { toText } from "../../report/markdown.ts";
import { dissentLog } from "../../report/verdict.ts";
import { CHAIR } from "../../rounds/chair.ts";
import type { Run } from "../mode.ts";

const draft = shape({
  name: "submit_record",
  description: "The parts of a decision record around the decision itself.",
  schema: z.object({
    title: required("The decision, in at most ten words."),
    context: required("The problem and its constraints, for someone who joins in two years. At most 100 words."),
    options: z
      .array(z.string())
      .describe("Each option that the thread weighed, with its main gain and cost, in one sentence."),
    reopen: z.array(z.string()).describe("One to three observable facts that would justify reopening it."),
  }),
});

const TASK =
  "A person has decided: the <topic> is their decision, in their words. Draft the rest of the record from this thread alone. Do not argue with the decision or add reasons for it.";

/** Code writes the decision, the decider and the dissent. The chair only drafts what surrounds them. */
export const decided: Run = async (meeting, { source: { packet }, earlier, by, at }) => {
  const room = meeting.within("record", { context: [packet.brief], tools: [draft] });
  const prompt = (): string => paragraphs(earlier && tagged("earlier_verdict", earlier.text), TASK);
  const answer = (await room.ask("draft", CHAIR, { round: "Record", shape: draft, prompt, closing: true }))?.answer;

  const record: Block[] = [
    section("Decision", packet.topic, md`Decided by ${by} on ${at.slice(0, 10)}.`),
    section("Context", answer?.context ?? ""),
    section("Options", { list: answer?.options ?? [] }),
    section("Dissent as it stood", ...dissentLog(earlier?.dissent)),
    section("What would reopen it", { list: answer?.reopen ?? [] }),
  ];
  const title = answer?.title ?? "recorded";
  const text = toText([md`# ${title}`, ...record]);
  return {
    headline: title,
    method: "decision record",
    blocks: [...record, folded("As Markdown, to save as an ADR", { listing: text })],
    posts: [{ label: "decided" }],
    state: { decision: text },
  };
};
