import { afterEach, expect, test, vi } from "vitest";
import { explain } from "../../src/common/failure.ts";
import { familyOf } from "../../src/model/family.ts";
import { requireSettings } from "../../src/model/settings.ts";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { modelsIn, partTokens, personasOf } from "../../src/pipeline/seat-models.ts";
import { KEYS } from "../stand-ins/model/credentials.ts";
import { PRICES, THREE_VENDORS } from "./configs.ts";
import { billed, useProviders } from "./setting.ts";

const start = useProviders();
afterEach(() => vi.unstubAllEnvs());

function refusalOf(env, id) {
  try {
    requireSettings(env, [id]);
  } catch (error) {
    return Object.values(explain(error)).join(". ");
  }
}

test.each([
  [{ ANTHROPIC_API_KEY: " \n" }, "claude-opus-5-6", "Set `ANTHROPIC_API_KEY`"],
  [{ COUNCIL_PROVIDER: " Bedrock " }, "claude-opus-5-6", "Set `AWS_REGION`"],
  [{ COUNCIL_PROVIDER: "vertex", CLOUD_ML_REGION: "eu" }, "claude-opus-5-6", "Set `ANTHROPIC_VERTEX_PROJECT_ID`"],
  [{ COUNCIL_PROVIDER: "foundry" }, "claude-opus-5-6", "Set `ANTHROPIC_FOUNDRY_RESOURCE`"],
  [{ COUNCIL_PROVIDER: "openai" }, "claude-opus-5-6", "as `openai/NAME`"],
  [{ ANTHROPIC_API_KEY: "key" }, "openai/gpt-5.6", "Set `OPENAI_API_KEY`"],
  [{ OPENAI_API_KEY: "key" }, "compatible/llama", "Set `COMPATIBLE_BASE_URL`"],
  [{ COMPATIBLE_BASE_URL: "localhost:11434/v1" }, "compatible/llama", "`COMPATIBLE_BASE_URL` is not a URL"],
])("%j for %s is told: %s", (env, id, words) => expect(refusalOf(env, id)).toContain(words));

test.each([
  ["eu.anthropic.claude-sonnet-5-6", "Claude"],
  ["compatible/anthropic/claude-opus-5-6", "Claude"],
  ["openai/o4-mini", "GPT"],
  ["compatible/ollama/gpt-oss:20b", "GPT"],
  ["compatible/DeepSeek-R1-Distill-Qwen-32B", "Qwen"],
  ["openai/our-deployment", undefined],
])("the family of %s is %s", (id, family) => expect(familyOf(id)).toBe(family));

test("a persona keeps what its entry leaves out, and its model counts among the config's", () => {
  const personas = `personas:
  Skeptic: { model: "compatible/llama3.3:70b" }
  operator: { model: heavy }
  dba: Mind the schema.
`;
  const config = loadConfig(personas + PRICES);
  const { skeptic, dba } = personasOf(config);
  expect(skeptic).toEqual({ ...personasOf(loadConfig("")).skeptic, model: "compatible/llama3.3:70b" });
  expect(dba).toEqual({ name: "Dba", brief: "Mind the schema." });
  expect(modelsIn(config)).toEqual(["claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6", skeptic.model]);
  expect([partTokens(config), partTokens(loadConfig(PRICES))]).toEqual([11_200, 44_000]);
});

test.each(["32k", "32K", "32_000", '"32,000"'])("a context of %s is 32,000 tokens", (typed) => {
  const { prices } = loadConfig(`prices: { local: { input: 0, output: 0, context: ${typed} } }`);
  expect(prices.local.context).toBe(32_000);
});

test.each([
  ["personas: { dba: { model: deep } }", "needs a `brief`"],
  ["personas: { skeptic: { model: openai/gpt-5.6 } }", "`personas.skeptic.model` names a model with no known price"],
  ["personas: { skeptic: { url: 'http://127.0.0.1' } }", "is not a setting"],
])("%s is told: %s", (text, words) => expect(() => loadConfig(text)).toThrow(words));

test.each([
  ["bedrock", { model: "eu.anthropic.claude-sonnet-5-6", env: { AWS_BEARER_TOKEN_BEDROCK: KEYS.bedrock } }],
  ["vertex", { env: { CLOUD_ML_REGION: "europe-west1" } }],
  ["openai", { model: "openai/gpt-5.4", config: "  openai/gpt-5.4: { input: 3, output: 12, cache_write: 3 }" }],
])("%s bills a regional endpoint or an older model as Council counts it", async (provider, options) => {
  const { review, model } = await start(provider, options);
  const { end, report } = await review();
  expect(end).toBe("verdict");
  expect(report.minutes.cents).toBeCloseTo(billed(model), 6);
});

test("a key that spans workspaces is told what to set, and then works", async () => {
  const answer = ({ headers }) =>
    headers["anthropic-workspace-id"] === "wrkspc_1"
      ? undefined
      : { status: 400, message: "anthropic-workspace-id is required" };
  const answers = { submit_review: answer };
  const without = await (await start("anthropic", { answers })).review();
  expect(without.report.failure.fix).toContain("Set `ANTHROPIC_WORKSPACE_ID`");
  const given = await (await start("anthropic", { answers, env: { ANTHROPIC_WORKSPACE_ID: "wrkspc_1\n" } })).review();
  expect(given.end).toBe("verdict");
});

test("nothing of OpenAI's account reaches a compatible server", async () => {
  const account = {
    OPENAI_API_KEY: KEYS.openai,
    OPENAI_ADMIN_KEY: "openai-admin",
    OPENAI_ORG_ID: "openai-org",
    OPENAI_PROJECT_ID: "openai-project",
    OPENAI_CUSTOM_HEADERS: "X-Gateway-Key: openai-gateway",
  };
  for (const [name, value] of Object.entries(account)) vi.stubEnv(name, value);
  const { review, model } = await start("compatible", { env: { ...account, COMPATIBLE_API_KEY: "" } });
  expect((await review()).end).toBe("verdict");
  expect(JSON.stringify(model.calls.map(({ headers }) => headers))).not.toContain("openai-");
});

test("one vendor's missing key fails the run, and no chair is paid", async () => {
  const { review, callsOf } = await start("anthropic", { config: THREE_VENDORS, env: { OPENAI_API_KEY: "" } });
  const { end, report } = await review();
  expect([end, callsOf("Chair")]).toEqual(["failed", []]);
  expect(report.failure.fix).toContain("Set `OPENAI_API_KEY`");
});

test.each(["bedrock", "vertex", "foundry"])(
  "headers meant for Anthropic's gateway do not reach %s",
  async (provider) => {
    const env = { ANTHROPIC_CUSTOM_HEADERS: "X-Gateway-Key: gateway-secret" };
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", env.ANTHROPIC_CUSTOM_HEADERS);
    const { review, model } = await start(provider, { env });
    expect((await review()).end).toBe("verdict");
    expect(JSON.stringify(model.calls.map(({ headers }) => headers))).not.toContain("gateway-secret");
  },
);

test("an address that holds a password is refused, and the password is not repeated", () => {
  const env = { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: "http://me:hunter22@127.0.0.1" };
  const refusal = refusalOf(env, "claude-opus-5-6");
  expect(refusal).toContain("`ANTHROPIC_BASE_URL` holds a user name or a password");
  expect(refusal).not.toContain("hunter22");
});
