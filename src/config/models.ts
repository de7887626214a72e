import * as z from "zod";
import { numeric, rate, text } from "./fields.ts";

/** Less would not hold the instructions, the tools, some code and an answer. */
const MIN_CONTEXT = 16_000;

const persona = z
  .preprocess(
    (typed) => (typeof typed === "string" ? { brief: typed } : typed),
    z.strictObject({ brief: text.max(4000).optional(), model: text.optional() }),
  )
  .meta({ type: ["string", "object"] });

/** People write `32k`, or group the digits. */
const plainCount = (typed: unknown): unknown =>
  typeof typed === "string"
    ? typed.replace(/[,_\s]/g, "").replace(/^(\d+)k$/i, (_, thousands) => `${thousands}000`)
    : typed;

const price = z.strictObject({
  input: rate,
  output: rate,
  cache_write: rate.optional(),
  cache_read: rate.optional(),
  context: z.preprocess(plainCount, numeric(z.int().min(MIN_CONTEXT))).optional(),
});

/** The settings that choose models. */
export const modelSettings = {
  personas: z
    .record(text.max(40), persona)
    .default({})
    .describe("A persona's name, and its brief or its `{ brief, model }`. A built-in one keeps what is left out."),
  models: z
    .strictObject({ fast: text.optional(), deep: text.optional(), heavy: text.optional() })
    .prefault({})
    .describe("The model of each tier: `claude-…`, `openai/NAME` or `compatible/NAME`."),
  prices: z
    .record(text, price)
    .default({})
    .describe("Dollars per million tokens, for a model whose price Council does not know, and its context in tokens."),
  call_timeout_seconds: numeric(z.number().positive().max(7200))
    .default(600)
    .describe("The deadline of one model call."),
};
