import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import { plan } from "../../rounds/chair.ts";
import type { Input } from "../mode.ts";

/** Stands in a row for the persona that suits the subject most. */
export const FIT = "best fit";

/** Who sits for each kind of subject. */
export const ROWS = {
  review: { seats: ["reviewer", "skeptic", FIT], deep: "reviewer", when: "a review of code" },
  security: {
    seats: ["security-hawk", "architect", "operator"],
    deep: "architect",
    when: "auth, data or outside input",
  },
  operations: {
    seats: ["operator", "pragmatist", "architect"],
    deep: "architect",
    when: "infrastructure, deploys or reliability",
  },
  choice: { seats: ["skeptic", "pragmatist", FIT], deep: "skeptic", when: "a choice between options" },
  debugging: { seats: ["skeptic", "operator", "reviewer"], deep: "skeptic", when: "the cause of a bug" },
  new: { seats: ["architect", "pragmatist", "user-advocate"], deep: "architect", when: "something new" },
};

const seating = shape({
  name: "submit_seating",
  description: "Who should sit, and on what.",
  schema: z.object({
    kind: choice(
      ["review", "security", "operations", "choice", "debugging", "new"],
      Object.entries(ROWS)
        .map(([kind, { when }]) => `${kind}: ${when}`)
        .join(". "),
    ),
    best_fit: z
      .string()
      .describe("The one persona that this subject needs most, other than skeptic, reviewer and pragmatist."),
    options: z
      .array(z.string())
      .describe(
        "If the subject is a question, its two to five possible answers, each in at most six words. Empty for a review of a change.",
      ),
    hypotheses: z.array(z.string()).describe("For debugging, three rival causes. Otherwise empty."),
    ask_first: z
      .string()
      .describe('Only if there is really nothing to go on, the one question to ask. Nearly always "".'),
  }),
});

export type Classified = AnswerOf<typeof seating>;

/** A bare command on a change is a code review, and needs no call. */
export async function classifySubject(meeting: Meeting, { source, settings }: Input): Promise<Classified | undefined> {
  const { isChange, topic, brief } = source.packet;
  if (isChange && !topic) return undefined;
  const menu = Object.entries(settings.personas).map(
    ([id, persona]) => `${id}: ${persona.brief.split("\n")[0]?.slice(0, 200)}`,
  );
  const task = "Classify the <topic>, or the conversation itself if there is none. The personas:";
  return plan(meeting, brief, seating, paragraphs(task, menu.join("\n")));
}
