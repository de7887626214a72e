import * as z from "zod";
import { confidence, required, titledFields } from "../../meeting/answer-fields.ts";
import type { Shape } from "../../meeting/answer-schema.ts";
import type { Block } from "../../report/blocks.ts";
import { closingShape, type Judgement } from "../../rounds/closing-schema.ts";
import type { Stand } from "../../rounds/stances.ts";

export type Thought = { stance: string; gist: string; confidence: string };
export type Conclusion = Judgement & {
  headline: string;
  answer: string;
  handoff: string;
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
  thought: Shape<T>;
  chairTask: string;
  conclusion: Shape<C> & { schema: z.ZodObject };
  check?(conclusion: C): string | false | undefined;
  /** Shown between the answer and the conclusion's titled fields. */
  blocks?(conclusion: C): Block[];
  /** For answers that can be compared: code counts them, and an unsure chair gets more passes. */
  counted?: boolean;
};

export const method = <T extends Thought, C extends Conclusion>(definition: Method<T, C>): Method =>
  definition as unknown as Method;

export function thoughtShape<F extends z.ZodRawShape>(
  name: `submit_${string}`,
  fields: F,
  options: { stance?: string; more?(answer: z.infer<z.ZodObject<F>>): Block[] } = {},
): Shape<Thought & z.infer<z.ZodObject<F>>> {
  const schema = z.object({
    ...fields,
    gist: required("Your result, in one or two sentences."),
    stance: required(options.stance ?? "Your result, in at most eight words."),
    confidence,
  });
  return {
    name,
    description: "Your own thinking, done without seeing any other.",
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
    handoff: z.string().describe(`For whoever thinks about this next, and has seen nothing of it: ${handoff}`),
    confidence,
    irreconcilable: z
      .boolean()
      .describe("Whether voices hold positions that cannot both be right, and the evidence does not settle it."),
  });

export const standOf = (seat: string, { stance, gist }: Thought): Stand => ({ seat, stance, position: gist });
