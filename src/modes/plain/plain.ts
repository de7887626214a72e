import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { required } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import type { Dissent } from "../../report/report.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { askBack, type Run } from "../mode.ts";

const retelling = shape({
  name: "submit_retelling",
  description: "The verdict, for someone who is not an engineer.",
  schema: z.object({
    headline: required("The upshot, in at most twelve words."),
    story: required(
      "What was asked, what was found, what it means for customers, time or money, and what must be decided. At most 180 words, without the dissent, which is shown below it.",
    ),
    dissent: z
      .array(z.object({ id: z.string(), view: z.string(), outcome: z.string() }))
      .describe("Each <dissent>, and what became of it, in a plain sentence each."),
  }),
});

type Retelling = AnswerOf<typeof retelling>;

const TASK =
  "Retell the <verdict> for someone who is not an engineer, in its language. No code, file names or jargon. Add nothing and soften nothing: keep its doubts and its disagreements.";

const idAt = (index: number): string => `D${index + 1}`;

/** An entry that the chair skips keeps its original words. */
function retoldDissent(entries: Dissent[], answer: Retelling | undefined): Dissent[] {
  return entries.map((entry, index) => {
    const retold = answer?.dissent.find(({ id }) => id === idAt(index));
    return retold ? { ...entry, words: retold.view, why: retold.outcome } : entry;
  });
}

/** The conversation's last verdict, for someone who is not an engineer. */
export const plain: Run<"plain"> = async (meeting, { source, earlier }) => {
  if (!earlier) return askBack("There is no verdict here to retell yet.", "Comment `/council` first.");
  const entries = earlier.dissent.map(({ words, fate, why }, index) =>
    tagged("dissent", `${words}\n${fate}: ${why}`, { id: idAt(index) }),
  );
  const context = [paragraphs(tagged("verdict", earlier.text), ...entries, tagged("topic", source.packet.topic))];
  const [chair] = await meeting.within("plain", { context, tools: [retelling] }).fanOut("retell", [CHAIR], {
    round: "Retelling",
    shape: retelling,
    prompt: () => TASK,
    check: (answer) => JSON.stringify(answer).includes("`") && "the retelling contained code",
    closing: true,
  });
  return {
    headline: chair?.answer.headline ?? "",
    method: "a retelling of the last verdict",
    blocks: [chair?.answer.story ?? ""],
    dissent: retoldDissent(earlier.dissent, chair?.answer),
  };
};
