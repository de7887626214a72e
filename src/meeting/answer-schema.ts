import * as z from "zod";
import { getOrCreate } from "../common/get-or-create.ts";
import type { ToolDeclaration } from "../model/model.ts";
import type { Words } from "../report/report.ts";

/** A kind of answer, given through a strict tool. */
export type Shape<T> = {
  name: `submit_${string}`;
  description: string;
  schema: z.ZodType<T>;
  /** The answer as the minutes keep it. The chair's and the planner's shapes have none. */
  words?(answer: T): Words;
};

export type Tool<T = unknown> = {
  name: string;
  description: string;
  schema: z.ZodType<T>;
  /** It changes the mode's own memory, so a resumed run calls it again and the journal does not keep it. */
  replayed?: boolean;
  /** Throws to refuse. `key` names this call, for steps of its own. */
  run(input: T, call: { seat: string; key: string }): Promise<string> | string;
};

export const shape = <T>(definition: Shape<T>): Shape<T> => definition;

export type AnswerOf<S> = S extends Shape<infer T> ? T : never;

/** Strict tools refuse these keywords. Zod still holds the answer to them. */
const UNSUPPORTED = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "title"] as const;

const schemas = new WeakMap<z.ZodType, { type: "object" }>();

export function declare({ name, description, schema }: Shape<unknown> | Tool): ToolDeclaration {
  const declared = getOrCreate(schemas, schema, () => {
    const { $schema: _, ...json } = z.toJSONSchema(schema, {
      override({ jsonSchema }) {
        const filled = Number(jsonSchema.minItems) > 0;
        for (const keyword of UNSUPPORTED) delete jsonSchema[keyword];
        if (filled) jsonSchema.minItems = 1;
      },
    });
    return { ...json, type: "object" as const };
  });
  return { name, description, schema: declared };
}
