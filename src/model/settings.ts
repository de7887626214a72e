import { Failure } from "../common/failure.ts";

/** The operator's variables. Keys and URLs come from nowhere else. */
export type Env = Record<string, string | undefined>;

export const CLAUDE_PROVIDERS = ["anthropic", "bedrock", "vertex", "foundry"] as const;
export type ClaudeProvider = (typeof CLAUDE_PROVIDERS)[number];

/** A model's id names these itself, as in `openai/NAME`. */
const PREFIXED_PROVIDERS = ["openai", "compatible"] as const;
export type Provider = ClaudeProvider | (typeof PREFIXED_PROVIDERS)[number];

/** One of `anyOf` must be set. */
type Requirement = { anyOf: string[]; what: string; hint: string };

const REQUIRED: Record<Provider, Requirement[]> = {
  anthropic: [
    {
      anyOf: ["ANTHROPIC_API_KEY"],
      what: "Anthropic API key",
      hint: "which the Action takes as the input `anthropic-api-key`, or choose a cloud with `COUNCIL_PROVIDER`",
    },
  ],
  bedrock: [{ anyOf: ["AWS_REGION", "AWS_DEFAULT_REGION"], what: "region for Bedrock", hint: "such as `us-east-1`" }],
  vertex: [
    { anyOf: ["CLOUD_ML_REGION"], what: "region for Vertex", hint: "such as `global`" },
    { anyOf: ["ANTHROPIC_VERTEX_PROJECT_ID"], what: "project for Vertex", hint: "the Google Cloud project's id" },
  ],
  foundry: [
    {
      anyOf: ["ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL"],
      what: "Foundry resource",
      hint: "the name before `.services.ai.azure.com`",
    },
  ],
  openai: [
    { anyOf: ["OPENAI_API_KEY"], what: "OpenAI API key", hint: "which the Action takes as the input `openai-api-key`" },
  ],
  compatible: [
    {
      anyOf: ["COMPATIBLE_BASE_URL"],
      what: "server for `compatible/` models",
      hint: "such as `http://localhost:11434/v1`",
    },
  ],
};

const URL_VARIABLES: Record<Provider, string> = {
  anthropic: "ANTHROPIC_BASE_URL",
  bedrock: "ANTHROPIC_BEDROCK_BASE_URL",
  vertex: "ANTHROPIC_VERTEX_BASE_URL",
  foundry: "ANTHROPIC_FOUNDRY_BASE_URL",
  openai: "OPENAI_BASE_URL",
  compatible: "COMPATIBLE_BASE_URL",
};

const SECRET_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "AWS_BEARER_TOKEN_BEDROCK",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "GOOGLE_OAUTH_ACCESS_TOKEN",
  "ANTHROPIC_FOUNDRY_API_KEY",
  "OPENAI_API_KEY",
  "COMPATIBLE_API_KEY",
];

/** A workflow passes a missing secret as an empty string, and a pasted one often ends in a line break. */
export const variable = (env: Env, name: string): string | undefined => env[name]?.trim() || undefined;

export const baseUrlOf = (env: Env, provider: Provider): string | undefined => variable(env, URL_VARIABLES[provider]);

export const secretsIn = (env: Env): string[] => SECRET_VARIABLES.flatMap((name) => variable(env, name) ?? []);

function claudeProviderOf(env: Env): ClaudeProvider {
  const typed = variable(env, "COUNCIL_PROVIDER") ?? "anthropic";
  const provider = CLAUDE_PROVIDERS.find((name) => name === typed.toLowerCase());
  if (provider) return provider;
  throw new Failure(
    `\`${typed}\` is not a provider of Claude`,
    `Set \`COUNCIL_PROVIDER\`, or the Action's input \`provider\`, to one of ${CLAUDE_PROVIDERS.join(", ")}. Other vendors are named under \`models\`, as \`openai/NAME\` or \`compatible/NAME\`.`,
  );
}

const prefixOf = (id: string): Provider | undefined => PREFIXED_PROVIDERS.find((name) => id.startsWith(`${name}/`));

export const providerOf = (env: Env, id: string): Provider => prefixOf(id) ?? claudeProviderOf(env);

/** A model's id without our prefix. */
export function nameOf(id: string): string {
  const prefix = prefixOf(id);
  return prefix ? id.slice(prefix.length + 1) : id;
}

const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

const holdsLogin = ({ username, password }: URL): boolean => username !== "" || password !== "";

/** Throws what is missing for these models. It reads only the variables, and asks no cloud for credentials. */
export function requireSettings(env: Env, ids: string[]): void {
  for (const provider of ids.map((id) => providerOf(env, id))) {
    const missing = REQUIRED[provider].find(({ anyOf }) => !anyOf.some((name) => variable(env, name)));
    if (missing) throw new Failure(`there is no ${missing.what}`, `Set \`${missing.anyOf[0]}\`, ${missing.hint}.`);
    const url = baseUrlOf(env, provider);
    if (url && !isWebAddress(url)) {
      throw new Failure(`\`${URL_VARIABLES[provider]}\` is not a URL`, "Start it with `https://` or `http://`.");
    }
    if (url && holdsLogin(new URL(url)))
      throw new Failure(
        `\`${URL_VARIABLES[provider]}\` holds a user name or a password`,
        "Take it out, and give the key in its own variable.",
      );
  }
}
