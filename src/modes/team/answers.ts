import * as z from "zod";
import { findingsField, withFindings } from "../../findings/schema.ts";
import { confidence, points, required, titledFields } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Seat } from "../../meeting/types.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { closingShape } from "../../rounds/closing-schema.ts";

export const LEAD: Seat = {
  ...CHAIR,
  name: "Lead",
  role: "You lead a small team that investigates this repository. You split the work and judge what comes back. You do none of it yourself. Where members are shown under labels such as Voice-A, refer to them only by those exact labels.",
};

export const split = shape({
  name: "submit_team",
  description: "The team and its scopes.",
  schema: z.object({
    mission: required("What must be found out, in one sentence."),
    members: z
      .array(
        z.object({
          name: required("Its scope, in one to three words."),
          brief: required(
            "All that it needs in order to start, and what it must leave to the others. At most 80 words.",
          ),
          tasks: z.array(z.string()).min(1).max(6).describe("One to six, each with a clear result."),
        }),
      )
      .min(1)
      .max(4)
      .describe("One to four."),
  }),
});

export const SPLIT_TASK =
  "Split the <topic>, or the thread itself if there is none, into scopes that do not overlap. A review splits into design, security, performance and tests; a bug into competing hypotheses; a feature into layers. Small or strictly ordered work gets one member. You may list files to find the seams, but do not investigate.";

const reported = z.object({
  findings: findingsField,
  ruled_out: points("Ruled out", "Each hypothesis that you disproved, and the file:line that disproves it."),
  disputes: points("Disputes", "Where you disagree with another member's note or with the lead. Usually empty."),
  questions: points("For a person", "What only a person can answer, and what you could not look at."),
  result: required("What you found, task by task, with file:line. At most 150 words."),
  confidence,
});

export const report = shape({
  name: "submit_report",
  description: "Your report to the lead.",
  schema: reported,
  words: (answer) =>
    withFindings(
      { tags: [`${answer.confidence} confidence`], lead: answer.result, rest: titledFields(reported, answer) },
      answer.findings,
    ),
});

export const MEMBER_RULES =
  "Dig with the repository tools, and stay in your scope. When you discover something that another member could use, put it on the whiteboard at once, in the same turn as your next look. A finding is a defect, or the cause that was asked for, and quotes the code that shows it. Not being able to look is different from finding nothing: say which it was. Never guess at what only a person can answer.";

export const result = closingShape("submit_result", "Your rulings and the team's result.", {
  headline: required("The answer, in at most ten words."),
  answer: required("The answer and the evidence that carries it, in at most 90 words."),
  ruled_out: points("Ruled out", "Each hypothesis, and by what."),
  actions: points("Recommended actions", "In order. At most four."),
  questions: points("Open questions", "What only a person can answer. At most three."),
  send_back: z
    .string()
    .describe(
      'The label of one member whose report has a gap that changes the answer, and that it can close. Nearly always "".',
    ),
  follow_up: z.string().describe('What that member must find out, or "".'),
});

export const RESULT_TASK =
  "Say what became of each <dissent>, then give the result. Here a finding may also be the cause that was asked for, in code that no change touched. Where a member could not look, do not conclude that nothing is there.";

export const guidance = shape({
  name: "submit_guidance",
  description: "Your answer to a member's question.",
  schema: z.object({ decision: required("At most 40 words. If only a person can answer it, say so.") }),
});
