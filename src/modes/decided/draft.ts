import * as z from "zod";
import { required } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import { followsField } from "../../rounds/followed.ts";

export const draft = shape({
  name: "submit_record",
  description: "The parts of a decision record around the decision itself.",
  schema: z.object({
    title: required("The decision, in at most ten words."),
    context: required("The problem and its constraints, for someone who joins in two years. At most 100 words."),
    options: z
      .array(z.string())
      .describe("Each option that the conversation weighed, with its main gain and cost, in one sentence."),
    follows: followsField,
    supporting: z.array(z.string()).describe("The id of each <objection> that argues for what has now been decided."),
    overruled: z
      .array(z.object({ seat: z.string(), quote: z.string() }))
      .describe(
        "Only when no <position> is shown: each seat in the <earlier_verdict> whose position the decision goes against, and that position, copied exactly.",
      ),
    reopen: z.array(z.string()).describe("One to three observable facts that would justify reopening it."),
    supersedes: z
      .array(z.string())
      .describe("The id of each <decision> that cannot stand beside the new one. Nearly always empty."),
  }),
});

export type Draft = AnswerOf<typeof draft>;

export const DRAFT_TASK =
  "A person has decided: the <topic> is their decision, in their words. Draft the rest of the record from this conversation alone. Do not argue with the decision or add reasons for it. The result here is their decision, whatever the <earlier_verdict> advised.";
