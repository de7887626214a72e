import * as z from "zod";
import { required } from "../meeting/answer-fields.ts";
import { type AnswerOf, shape } from "../meeting/answer-schema.ts";
import { labelled } from "../report/blocks.ts";
import { sameStance } from "./stances.ts";

export const rebuttal = shape({
  name: "submit_rebuttal",
  description: "Your turn in the debate.",
  schema: z.object({
    held_stance: required("The stance of your last answer, word for word."),
    held_position: required("Your last position, in one line."),
    argument: required(
      "Rebut the strongest point against you, or say why it holds. Only what is new, in at most 100 words.",
    ),
    concession: z
      .string()
      .describe('What you concede this round, in at most 20 words, or "". Concede only what changes your advice.'),
    on_findings: z
      .array(z.object({ id: z.string(), reply: z.string() }))
      .describe("Only others' findings that you dispute, each with your evidence."),
    stance: required("Your stance now. If it is unchanged, or is now another voice's, copy it word for word."),
    position: required("Your position now, in one or two sentences."),
    evidence: z
      .string()
      .describe(
        'If your stance changed, the fact that changed it, in at most 25 words. That others disagree is not one. Otherwise "".',
      ),
  }),
  words: (answer) => ({
    tags: [answer.stance],
    lead: answer.argument,
    rest: [
      labelled("Held", `${answer.held_stance}: ${answer.held_position}`),
      labelled("Concedes", answer.concession),
      labelled("Moved by", answer.evidence),
      labelled("Now", answer.position),
      { list: answer.on_findings.map(({ reply }) => reply) },
    ],
  }),
});

export type Rebuttal = AnswerOf<typeof rebuttal>;

/** What is wrong with a rebuttal from a seat that held `held`, if anything is. */
export function faultIn({ stance, evidence }: Rebuttal, held: string, allowed?: readonly string[]): string | undefined {
  if (allowed && !allowed.some((each) => sameStance(each, stance)))
    return `the stance was not one of: ${allowed.join(", ")}`;
  if (!sameStance(stance, held) && !evidence.trim())
    return "the stance changed, or was reworded, with no evidence named";
  return undefined;
}

/** What a seat gave up in a rebuttal, or "". */
export function concessionIn({ stance, concession, evidence }: Rebuttal, held: string): string {
  const move = sameStance(stance, held) ? "" : `Moved from "${held}" to "${stance}": ${evidence}`;
  return [concession, move].filter(Boolean).join(" ");
}
