import * as z from "zod";
import { type Block, labelled, md } from "../report/blocks.ts";

/** Text that an answer is no answer without. */
export const required = (description: string): z.ZodString => z.string().trim().min(1).describe(description);

/** Some models change the letter case of an enum's values. */
export const choice = <const T extends readonly [string, ...string[]]>(
  values: T,
  description?: string,
): z.ZodType<T[number]> =>
  z.preprocess(
    (typed) => (typeof typed === "string" ? typed.toLowerCase() : typed),
    description ? z.enum(values).describe(description) : z.enum(values),
  );

export const confidence = choice(["low", "medium", "high"]);

/** A field with a title is shown under that title by `titledFields`. */
export const prose = (title: string, description: string): z.ZodString => z.string().meta({ title, description });

export const points = (title: string, description: string): z.ZodArray<z.ZodString> =>
  z.array(z.string()).meta({ title, description });

/** An answer's titled fields, in the schema's order. Empty ones are left out. */
export function titledFields(schema: z.ZodObject, answer: object): Block[] {
  return Object.entries(schema.shape).flatMap(([key, field]): Block[] => {
    const title = (field as z.ZodType).meta()?.title;
    const value = (answer as Record<string, string | string[]>)[key];
    if (!title || !value?.length) return [];
    if (typeof value !== "string") return [md`**${title}**`, { list: value }];
    return value.includes("\n") ? [md`**${title}**`, value] : [labelled(title, value)];
  });
}
