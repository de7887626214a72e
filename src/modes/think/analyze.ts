import * as z from "zod";
import { points, required } from "../../meeting/answer-fields.ts";
import { type Inline, md } from "../../report/blocks.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

const claim = z.object({
  claim: required("One claim and its support."),
  revises: z.int().describe("The number of the earlier claim that this corrects, or 0."),
});

function claimLine({ claim: text, revises }: z.infer<typeof claim>, index: number): Inline {
  const isCorrection = revises > 0 && revises <= index;
  return isCorrection ? md`*Corrects point ${revises}:* ${text}` : text;
}

export const analyze = method({
  title: "Analysis",
  when: "it needs one careful line of thought",
  frame: "the question, what is known, and what an answer must settle.",
  pool: { Analyst: "Follow one line of argument with care." },
  size: 1,
  sizes: [1, 1],
  task: "Write the analysis as a numbered list of claims, each with its support. Where one corrects an earlier one, say so.",
  thought: thoughtShape(
    "submit_analysis",
    { claims: z.array(claim).min(1) },
    { more: ({ claims }) => [{ list: claims.map(claimLine), style: "numbers" }] },
  ),
  chairTask: "Check each claim of the analysis, and say what follows from it.",
  conclusion: conclusionShape(
    "submit_conclusion",
    "The conclusion and its main support, in at most 80 words.",
    "the conclusion and what it rests on.",
    {
      weak: points(
        "The chair's own doubts",
        "Claims that do not hold, or that rest on a guess. Empty if there are none.",
      ),
    },
  ),
});
