import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { FINDING_RULES, findingsField, withFindings } from "../../findings/schema.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";
import type { Method } from "./method.ts";

const review = z.object({
  findings: findingsField,
  on_change: choice(CHANGE_STANCES, "What should happen to the change. rethink: its approach itself is wrong."),
});

export type Review = z.infer<typeof review>;

/** The same method, whose seats also review the change that they have before them. */
export function reviewing(method: Method): Method {
  const { thought, task } = method;
  return {
    ...method,
    isReviewing: true,
    task: paragraphs(task, "Report the change's defects in `findings` as well.", FINDING_RULES),
    thought: {
      ...thought,
      schema: thought.schema.extend(review.shape) as unknown as typeof thought.schema,
      words: (answer) => withFindings(thought.words(answer), answer.findings ?? []),
    },
  };
}
