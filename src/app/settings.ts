import { parse } from "yaml";
import * as z from "zod";
import { Failure } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import { configSchema } from "../config/schema.ts";
import { DEFAULT_MODELS } from "../model/catalog.ts";
import { requireSettings } from "../model/settings.ts";
import { priceOf } from "../pipeline/seat-models.ts";
import { howToRegister } from "./registration.ts";

const whole = z.coerce.number().int().positive();
const dollars = z.coerce.number().positive();
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
/** Shrinks the rate-limit windows and the pauses before retries, for tests. */
const timeScale = z.coerce.number().positive().default(1);

const yaml = z.string().transform((text, context): unknown => {
  try {
    return parse(text);
  } catch {
    context.addIssue("it is neither JSON nor YAML");
    return z.NEVER;
  }
});

const appVariables = z.object({
  ANTHROPIC_BASE_URL: z.url().optional(),
  DATABASE_URL: z.string().optional(),
  COUNCIL_DATA_DIR: z.string().default(".council-data"),
  COUNCIL_BUDGET_PER_RUN: dollars.default(5),
  COUNCIL_BUDGET_PER_MONTH: dollars.default(100),
  COUNCIL_MODELS: list.default([]),
  COUNCIL_TIERS: yaml.pipe(configSchema.shape.models).default({}),
  COUNCIL_PRICES: yaml.pipe(configSchema.shape.prices.unwrap()).default({}),
  COUNCIL_RUNS: whole.default(50),
  COUNCIL_RUNS_PER_INSTALLATION: whole.default(10),
  COUNCIL_MODEL_CALLS: whole.default(32),
  COUNCIL_WRITES_PER_MINUTE: whole.default(80),
  COUNCIL_WRITES_PER_HOUR: whole.default(500),
  COUNCIL_TIME_SCALE: timeScale,
});

const siteVariables = z.object({
  GITHUB_API_URL: z.url().optional(),
  GHE_HOST: z
    .string()
    .refine((host) => !host.includes("/") && URL.canParse(`https://${host}`), "it must be a host, such as git.example")
    .optional(),
  GHE_PROTOCOL: z.enum(["http", "https"]).default("https"),
  GH_ORG: z.string().optional(),
  APP_ID: whole.optional(),
});

const serverVariables = z.object({
  WEBHOOK_SECRET: z.string({ error: "it is not set, and without it anyone could send commands" }),
  HOST: z.string().default("localhost"),
  PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
  WEBHOOK_PATH: z.string().startsWith("/").default("/api/github/webhooks"),
  LOG_LEVEL: z.enum(["trace", "debug", "info", "warn", "error", "fatal"]).default("info"),
  LOG_FORMAT: z.enum(["json", "pretty"]).default("json"),
  COUNCIL_METRICS_TOKEN: z.string().optional(),
  COUNCIL_TIME_SCALE: timeScale,
});

/** What the operator has set for the Probot app, in whichever server it runs. */
export type AppSettings = Readonly<z.infer<typeof appVariables> & { allowedModels: string[] }>;
/** What only `council serve` reads. */
export type ServerSettings = Readonly<z.infer<typeof serverVariables> & { githubUrl: string }>;

/** An empty variable counts as unset. */
function readVariables<T>(schema: z.ZodType<T>, env: NodeJS.ProcessEnv): T {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value?.trim())));
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`);
  throw new Failure(mistakes.join(" "), "See the variables in docs/app.md.");
}

export function readSettings(env: NodeJS.ProcessEnv): AppSettings {
  const variables = readVariables(appVariables, env);
  const tierModels = Object.values({ ...DEFAULT_MODELS, ...variables.COUNCIL_TIERS });
  const allowedModels = unique([...tierModels, ...variables.COUNCIL_MODELS]);
  const unpriced = allowedModels.find((id) => !priceOf({ prices: variables.COUNCIL_PRICES }, id));
  if (unpriced) {
    throw new Failure(
      `The model ${unpriced} has no known price, so no budget could hold.`,
      `Set COUNCIL_PRICES to {"${unpriced}": {"input": 3, "output": 15}}, with its dollars per million tokens.`,
    );
  }
  requireSettings(env, allowedModels);
  return { ...variables, allowedModels };
}

export function readServerSettings(env: NodeJS.ProcessEnv): ServerSettings {
  const { APP_ID, GITHUB_API_URL, GHE_HOST, GHE_PROTOCOL, GH_ORG } = readVariables(siteVariables, env);
  const probotUrl = GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}/api/v3` : "https://api.github.com";
  const githubUrl = (GITHUB_API_URL ?? probotUrl).replace(/\/$/, "");
  if (!APP_ID) throw new Failure("APP_ID is not set.", howToRegister(githubUrl, GH_ORG?.trim()));
  return { ...readVariables(serverVariables, env), githubUrl };
}
