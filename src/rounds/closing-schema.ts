import * as z from "zod";
import { fixedField } from "../findings/earlier.ts";
import { rulingsField } from "../findings/ruling-schema.ts";
import { choice } from "../meeting/answer-fields.ts";
import type { Shape } from "../meeting/answer-schema.ts";

const judging = {
  rulings: rulingsField,
  fixed: fixedField,
  dissent: z
    .array(
      z.object({
        id: z.string(),
        fate: choice(["taken up", "overruled", "open"]),
        reason: z.string().describe("At most 15 words."),
      }),
    )
    .describe("One entry for each <dissent>."),
};

export type Judgement = z.infer<z.ZodObject<typeof judging>>;

/** A closing shape: what every chair rules on, then what this mode wants to know. */
export function closingShape<F extends z.ZodRawShape>(name: `submit_${string}`, description: string, fields: F) {
  const schema = z.object({ ...judging, ...fields });
  return { name, description, schema } as Shape<Judgement & z.infer<z.ZodObject<F>>> & { schema: z.ZodObject };
}
