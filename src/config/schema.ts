import * as z from "zod";
import { slug } from "../common/names.ts";
import { money, numeric, oneOf, patterns, switched, text } from "./fields.ts";
import { modelSettings } from "./models.ts";

const OUTSIDERS_DOLLARS = 5;
const PANEL_SIZE = "name two to five personas";

const autoKeys = {
  command: text.default("/council").describe("The command that reviews each pull request."),
  paths: patterns.default([]).describe("Review only a pull request that changes one of these. By default, all."),
  bases: patterns.default([]).describe("Review only a pull request into one of these branches. By default, all."),
  skip_authors: patterns.default([]).describe("Accounts whose pull requests are not reviewed unasked."),
  outsiders: z
    .preprocess((typed) => switched(typed, OUTSIDERS_DOLLARS, 0), numeric(z.number().min(0).max(10_000)))
    .default(0)
    .meta({
      type: ["boolean", "number"],
      description: `App only: also review pull requests of people without write access, for this many dollars a day in the repository. True is ${OUTSIDERS_DOLLARS}.`,
    }),
};

const autoSettings = z.strictObject(autoKeys, "write true or false, or put settings such as `paths` under it");

export const configSchema = z.strictObject({
  extends: text
    .regex(/^[\w.-]+\/[\w.-]+$/, "write it as OWNER/REPO")
    .optional()
    .describe("A repository of the same owner whose config this one inherits."),
  language: text.max(60).optional().describe("The language of the answers. By default, that of the question."),
  permission: oneOf(["read", "write", "admin"]).default("write").describe("The least access that may give commands."),
  ignore: patterns.default([]).describe("Paths that are never reviewed, as in .gitignore."),
  instructions: z
    .record(text, text.max(4000))
    .default({})
    .describe("A path pattern, and what seats should know when a change touches it."),
  seats: z
    .preprocess(
      (typed) => (typeof typed === "string" ? typed.split(",") : typed),
      z.array(text.transform(slug)).min(2, PANEL_SIZE).max(5, PANEL_SIZE),
    )
    .optional()
    .describe("The personas that review a change, unless a command names others."),
  effort: oneOf(["quick", "standard", "thorough"]).default("standard").describe("How much to spend on a review."),
  threads: oneOf(["all", "blockers", "none"])
    .default("all")
    .describe("Which findings open a review thread. Nits never do."),
  max_threads: numeric(z.int().min(0).max(30)).default(10).describe("The most threads that one review opens."),
  labels: z
    .record(text, text)
    .default({})
    .describe('A label, and the command that it runs. "council" and "huddle" are built in; "off" switches one off.'),
  auto: z
    .preprocess((typed) => switched(typed, {}, undefined), autoSettings.optional())
    .optional()
    .meta({ type: ["boolean", "object"], description: "Review every pull request, with no label or command." }),
  gate: z
    .preprocess((typed) => switched(typed, "blocker", "off"), oneOf(["blocker", "concern", "off"]))
    .default("off")
    .describe("Write the commit status council/review, which fails on an open finding of this severity or worse."),
  auto_reviews: numeric(z.int().min(1).max(100))
    .default(5)
    .describe("Automatic reviews of one pull request before they pause."),
  budget: z
    .strictObject({
      per_run: money.default(5).describe("Dollars for one run."),
      per_day: money.default(20).describe("Dollars for one pull request or issue in 24 hours."),
    })
    .prefault({}),
  ...modelSettings,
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
