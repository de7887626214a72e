import * as z from "zod";
import { slug } from "../common/names.ts";

export const text = z.string().trim().min(1, "it is empty");

/** People quote numbers, and write money with its sign. */
export const numeric = <T extends z.ZodType>(schema: T) =>
  z.preprocess(
    (typed) =>
      typeof typed === "string" && /^\s*\$?\d+(\.\d+)?\s*$/.test(typed) ? Number(typed.replace("$", "")) : typed,
    schema,
  );

export const oneOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.preprocess((typed) => (typeof typed === "string" ? slug(typed) : typed), z.enum(values));

export const patterns = z.preprocess((typed) => (typeof typed === "string" ? [typed] : typed), z.array(text));
export const money = numeric(z.number().positive().max(10_000));
export const rate = numeric(z.number().nonnegative());

/** What a setting means when it is simply switched on or off, however that is spelled. */
export function switched(typed: unknown, on: unknown, off: unknown): unknown {
  const word = typeof typed === "object" ? "" : String(typed).trim().toLowerCase();
  if (["true", "yes", "on"].includes(word)) return on;
  return ["false", "no", "off"].includes(word) ? off : typed;
}
