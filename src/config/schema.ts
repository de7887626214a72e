import * as z from "zod";
import { slug } from "../common/names.ts";

const text = z.string().trim().min(1, "it is empty");

/** People quote numbers, and write money with its sign. */
const numeric = <T extends z.ZodType>(schema: T) =>
  z.preprocess(
    (typed) =>
      typeof typed === "string" && /^\s*\$?\d+(\.\d+)?\s*$/.test(typed) ? Number(typed.replace("$", "")) : typed,
    schema,
  );

const oneOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.preprocess((typed) => (typeof typed === "string" ? slug(typed) : typed), z.enum(values));

const patterns = z.preprocess((typed) => (typeof typed === "string" ? [typed] : typed), z.array(text));
const money = numeric(z.number().positive().max(10_000));
const rate = numeric(z.number().nonnegative());

export const configSchema = z.strictObject({
  language: text.max(60).optional().describe("The language of the answers. By default, that of the question."),
  permission: oneOf(["read", "write", "admin"]).default("write").describe("The least access that may give commands."),
  ignore: patterns.default([]).describe("Paths that are never reviewed, as in .gitignore."),
  instructions: z
    .record(text, text.max(4000))
    .default({})
    .describe("A path pattern, and what seats should know when a change touches it."),
  personas: z
    .record(text.max(40), text.max(4000))
    .default({})
    .describe("A persona's name, and its brief. A built-in name is replaced."),
  threads: oneOf(["all", "blockers", "none"])
    .default("all")
    .describe("Which findings open a review thread. Nits never do."),
  max_threads: numeric(z.int().min(0).max(30)).default(10).describe("The most threads that one review opens."),
  labels: z
    .record(text, text)
    .default({})
    .describe('A label, and the command that it runs. "council" and "huddle" are built in; "off" switches one off.'),
  auto_reviews: numeric(z.int().min(1).max(100))
    .default(5)
    .describe("Automatic reviews of one pull request before they pause."),
  budget: z
    .strictObject({
      per_run: money.default(5).describe("Dollars for one run."),
      per_day: money.default(20).describe("Dollars for one pull request or issue in 24 hours."),
    })
    .prefault({}),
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
  huddle: z
    .strictObject({
      members: oneOf(["deep", "fast"]).default("deep").describe("The tier of a huddle's members."),
      max_calls: numeric(z.int().min(1))
        .default(25)
        .describe("Past this many lenses times phases, one call voices each sub-group."),
      grace_seconds: numeric(z.number().positive().max(7200))
        .default(45)
        .describe("How long a phase waits for its last member."),
    })
    .prefault({}),
});

export type Config = Readonly<z.infer<typeof configSchema>>;

export const jsonSchema = (): object => z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
