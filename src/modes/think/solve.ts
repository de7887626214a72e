import * as z from "zod";
import { prose } from "../../meeting/answer-fields.ts";
import { labelled, md } from "../../report/blocks.ts";
import { conclusionShape, method, thoughtShape } from "./method.ts";

const SOLVER = "Work it out from the start, and check the result by a second route.";

export const solve = method({
  title: "Solve",
  when: "the answer can be checked",
  frame:
    "the exact question, what is given, and the form of a short final answer, so that answers can be compared letter for letter. If it is a matter of taste, use ask_first to say so and point to `/council --brainstorm`.",
  pool: Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`Solver ${number}`, SOLVER])),
  size: 3,
  sizes: [3, 5],
  isCounted: true,
  task: "Solve it, and give a proof that a reader can check.",
  thought: thoughtShape(
    "submit_solution",
    { proof: prose("Proof", "The facts and calculations that establish the answer, for a reader to check.") },
    {
      stance: "The final answer alone, in exactly the form that the frame states.",
    },
  ),
  chairTask:
    "Audit each proof. The <count> is a signal and not a proof: a minority with tighter logic wins. If all are wrong, derive the answer from their sound parts.",
  conclusion: conclusionShape(
    "submit_audit",
    "The final answer, then the fact that decides it, in at most 80 words.",
    "the answer and why it holds.",
    {
      audits: z.array(
        z.object({
          voice: z.string(),
          sound: z.boolean(),
          note: z.string().describe("The claim that fails, or the one that decides it."),
        }),
      ),
      own: z.boolean().describe("Whether no voice reached your answer, so that it is your own."),
    },
  ),
  blocks: ({ audits, own }) => [
    own ? labelled("The chair's own answer", "no solver reached it.") : "",
    { list: audits.map(({ voice, sound, note }) => md`**${voice}**, ${sound ? "sound" : "flawed"}: ${note}`) },
  ],
});
