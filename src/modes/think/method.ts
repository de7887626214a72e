import * as z from "zod";
import { clip } from "../../common/text.ts";
import { confidence, required, titledFields } from "../../meeting/answer-fields.ts";
import type { Shape } from "../../meeting/answer-schema.ts";
import type { Voice } from "../../meeting/types.ts";
import type { Block } from "../../report/blocks.ts";
import { closingShape, type Judgement } from "../../rounds/closing-schema.ts";
import { followsField } from "../../rounds/followed.ts";
import type { Stand } from "../../rounds/stances.ts";
import type { Review } from "./review.ts";

const MAX_DETAIL = 16_000;

/** What every method's seats answer. Those that review a change answer more. */
export type Thought = { stance: string; gist: string; confidence: string } & Partial<Review>;

type ThoughtShape<T> = Required<Shape<T>> & { schema: z.ZodObject };

export type Conclusion = Judgement & {
  headline: string;
  answer: string;
  handoff: string;
  follows: string[];
  confidence: string;
  irreconcilable: boolean;
};

/** One way of thinking. The methods differ in this data, and share all machinery. */
export type Method<T extends Thought = Thought, C extends Conclusion = Conclusion> = {
  title: string;
  when: string;
  /** What the planner's frame must state. */
  frame: string;
  /** Seat name to its way of looking. */
  pool: Record<string, string>;
  /** Settles the seats, given the planner's picks from the pool. */
  pick?(picked: string[], size: number): string[];
  size: number;
  sizes: [min: number, max: number];
  task: string;
  thought: ThoughtShape<T>;
  chairTask: string;
  conclusion: Shape<C> & { schema: z.ZodObject };
  check?(conclusion: C): string | false | undefined;
  /** Shown between the answer and the conclusion's titled fields. */
  blocks?(conclusion: C): Block[];
  /** For answers that can be compared: code counts them, and an unsure chair gets more passes. */
  isCounted?: boolean;
  /** Its seats report the defects of a change, and its chair rules on them. */
  isReviewing?: boolean;
};

/** Checks a definition against its own answer types, which the shared code need not know. */
export const method = <T extends Thought, C extends Conclusion>(definition: Method<T, C>): Method =>
  definition as unknown as Method;

export function thoughtShape<F extends z.ZodRawShape>(
  name: `submit_${string}`,
  fields: F,
  options: { stance?: string; more?(answer: z.infer<z.ZodObject<F>>): Block[] } = {},
): ThoughtShape<Thought & z.infer<z.ZodObject<F>>> {
  const schema = z.object({
    ...fields,
    gist: required("Your result, in one or two sentences."),
    stance: required(options.stance ?? "Your result, in at most eight words."),
    confidence,
  });
  return {
    name,
    description: "Your own answer, given without seeing any other.",
    schema: schema as never,
    words: (answer) => ({
      tags: [answer.stance, `${answer.confidence} confidence`],
      lead: answer.gist,
      rest: [...(options.more?.(answer) ?? []), ...titledFields(schema, answer)],
    }),
  };
}

export const conclusionShape = <F extends z.ZodRawShape>(
  name: `submit_${string}`,
  answer: string,
  handoff: string,
  fields: F,
) =>
  closingShape(name, "Your synthesis.", {
    ...fields,
    answer: required(answer),
    headline: required("The result, in at most ten words."),
    follows: followsField,
    handoff: z.string().describe(`For whoever works on this next, and has seen nothing of it: ${handoff}`),
    confidence,
    irreconcilable: z
      .boolean()
      .describe("Whether voices hold positions that cannot both be right, and the evidence does not settle it."),
  });

export const standOf = ({ name, answer }: Voice<Thought>): Stand => ({
  seat: name,
  stance: answer.stance,
  position: answer.gist,
});

/** A long answer loses detail, and never its result. Its findings reach the chair apart. */
export function textOf({ answer }: Voice<Thought>): string {
  const { stance, gist, confidence, findings: _, ...detail } = answer;
  return `Result: ${stance}\n${gist}\nConfidence: ${confidence}\n${clip(JSON.stringify(detail, null, 1), MAX_DETAIL)}`;
}
