import { parse } from "yaml";
import * as z from "zod";
import { Failure } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import { configSchema } from "../config/schema.ts";
import { DEFAULT_MODELS, PRICES } from "../model/catalog.ts";
import { howToRegister } from "./register.ts";

const whole = z.coerce.number().int().positive();
const dollars = z.coerce.number().positive();
const required = (why: string) => z.string({ error: `it is not set, and ${why}` });

const yaml = z.string().transform((text, context): unknown => {
  try {
    return parse(text);
  } catch {
    context.addIssue("it is neither JSON nor YAML");
    return z.NEVER;
  }
});

const variables = z.object({
  APP_ID: whole,
  WEBHOOK_SECRET: required("without it anyone could send commands").refine(
    (secret) => secret !== "development",
    "that is Probot's default, which everyone knows",
  ),
  ANTHROPIC_API_KEY: required("every run needs it"),
  ANTHROPIC_BASE_URL: z.url().optional(),
  GITHUB_API_URL: z.url().optional(),
  GHE_HOST: z.string().optional(),
  GHE_PROTOCOL: z.enum(["http", "https"]).default("https"),
  HOST: z.string().default("localhost"),
  PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
  WEBHOOK_PATH: z.string().startsWith("/").default("/api/github/webhooks"),
  LOG_LEVEL: z.enum(["trace", "debug", "info", "warn", "error", "fatal"]).default("info"),
  LOG_FORMAT: z.enum(["json", "pretty"]).default("json"),
  DATABASE_URL: z.string().optional(),
  COUNCIL_DATA_DIR: z.string().default(".council-data"),
  COUNCIL_METRICS_TOKEN: z.string().optional(),
  COUNCIL_BUDGET_PER_RUN: dollars.default(5),
  COUNCIL_BUDGET_PER_MONTH: dollars.default(100),
  COUNCIL_MODELS: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .default([]),
  COUNCIL_TIERS: yaml.pipe(configSchema.shape.models).default({}),
  COUNCIL_PRICES: yaml.pipe(configSchema.shape.prices.unwrap()).default({}),
  COUNCIL_RUNS: whole.default(50),
  COUNCIL_RUNS_PER_INSTALLATION: whole.default(10),
  COUNCIL_MODEL_CALLS: whole.default(32),
  COUNCIL_WRITES_PER_MINUTE: whole.default(80),
  COUNCIL_WRITES_PER_HOUR: whole.default(500),
  /** Shrinks the rate-limit windows and the pauses before retries, for tests. */
  COUNCIL_TIME_SCALE: z.coerce.number().positive().default(1),
});

export type Settings = Readonly<z.infer<typeof variables> & { allowedModels: string[]; githubUrl: string }>;

export function settingsFrom(env: NodeJS.ProcessEnv): Settings {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value?.trim()));
  if (!given.APP_ID) throw new Failure("APP_ID is not set.", howToRegister(given.GHE_HOST));
  const parsed = variables.safeParse(given);
  if (!parsed.success) {
    const mistakes = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`);
    throw new Failure(mistakes.join(" "), "See the variables in docs/app.md.");
  }
  const { GITHUB_API_URL, GHE_HOST, GHE_PROTOCOL, COUNCIL_TIERS, COUNCIL_MODELS, COUNCIL_PRICES } = parsed.data;
  const allowedModels = unique([...Object.values({ ...DEFAULT_MODELS, ...COUNCIL_TIERS }), ...COUNCIL_MODELS]);
  const unpriced = allowedModels.find((id) => !Object.hasOwn({ ...PRICES, ...COUNCIL_PRICES }, id));
  if (unpriced) {
    throw new Failure(
      `The model ${unpriced} has no known price, so no budget could hold.`,
      `Set COUNCIL_PRICES to {"${unpriced}": {"input": 3, "output": 15}}, with its dollars per million tokens.`,
    );
  }
  const githubUrl = GITHUB_API_URL ?? (GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}/api/v3` : "https://api.github.com");
  return { ...parsed.data, allowedModels, githubUrl: githubUrl.replace(/\/$/, "") };
}
