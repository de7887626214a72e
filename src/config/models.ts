import * as z from "zod";
import { numeric, rate, text } from "./fields.ts";

/** The settings that choose models. */
export const modelSettings = {
  personas: z
    .record(text.max(40), text.max(4000))
    .default({})
    .describe("A persona's name, and its brief. A built-in name is replaced."),
  models: z
    .strictObject({ fast: text.optional(), deep: text.optional(), heavy: text.optional() })
    .prefault({})
    .describe("The full model id of each tier."),
  prices: z
    .record(
      text,
      z.strictObject({ input: rate, output: rate, cache_write: rate.optional(), cache_read: rate.optional() }),
    )
    .default({})
    .describe("Dollars per million tokens, for a model whose price Council does not know."),
  call_timeout_seconds: numeric(z.number().positive().max(7200))
    .default(300)
    .describe("The deadline of one model call."),
};
