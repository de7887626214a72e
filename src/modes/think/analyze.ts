import * as z from "zod";
import { points, required } from "../../meeting/answer-fields.ts";
import { md } from "../../report/blocks.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

export const analyze = method({
  title: "Analysis",
  when: "it needs one careful line of thought",
  frame: "the question, what is known, and what an answer must settle.",
  pool: { Analyst: "Follow one line of argument with care." },
  size: 1,
  sizes: [1, 1],
  task: "Lay out the analysis in steps that each make one claim and give its support. When a later step shows that an earlier one was wrong, revise it openly.",
  thought: thoughtShape(
    "submit_analysis",
    {
      steps: z
        .array(
          z.object({
            claim: required("One claim and its support."),
            revises: z.int().describe("The number of the earlier step that this corrects, or 0."),
          }),
        )
        .min(1),
    },
    {
      more: ({ steps }) => [
        {
          list: steps.map(({ claim, revises }, index) =>
            revises > 0 && revises <= index ? md`*Revises step ${revises}:* ${claim}` : claim,
          ),
          style: "numbers",
        },
      ],
    },
  ),
  chairTask: "Check the analysis step by step, and say what follows from it.",
  conclusion: conclusionShape(
    "submit_conclusion",
    "The conclusion and its main support, in at most 80 words.",
    "the conclusion and what it rests on.",
    {
      weak: points(
        "The chair's own doubts",
        "Steps that do not hold, or that rest on a guess. Empty if there are none.",
      ),
    },
  ),
});
