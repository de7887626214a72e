import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { loadEnvFile } from "../../src/app/env-file.ts";
import { limitConcurrency, meterCost } from "../../src/app/limits/model-calls.ts";
import { withOperatorLimits } from "../../src/app/limits/repository-config.ts";
import { errorFields } from "../../src/app/log.ts";
import { readServerSettings, readSettings } from "../../src/app/settings.ts";
import { explain } from "../../src/common/failure.ts";
import { EVENTS } from "../../src/pipeline/1-parse-event.ts";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { modelsOf } from "../../src/pipeline/seat-models.ts";

function settings(changes = {}) {
  const env = { APP_ID: "1", WEBHOOK_SECRET: "s3cret", ANTHROPIC_API_KEY: "key", ...changes };
  return { ...readServerSettings(env), ...readSettings(env) };
}

function refusalOf(env) {
  try {
    settings(env);
  } catch (error) {
    return Object.values(explain(error)).join(" ");
  }
}

describe("the variables", () => {
  test.each([
    [{ WEBHOOK_SECRET: undefined }, "WEBHOOK_SECRET: it is not set"],
    [{ WEBHOOK_SECRET: " " }, "WEBHOOK_SECRET: it is not set"],
    [{ GHE_HOST: "https://git.example/" }, "GHE_HOST: it must be a host"],
    [{ ANTHROPIC_API_KEY: "" }, "ANTHROPIC_API_KEY"],
    [{ COUNCIL_BUDGET_PER_MONTH: "lots" }, "COUNCIL_BUDGET_PER_MONTH"],
    [{ COUNCIL_RUNS: "0" }, "COUNCIL_RUNS"],
    [{ COUNCIL_PRICES: "{oops" }, "neither JSON nor YAML"],
    [{ COUNCIL_MODELS: "claude-new" }, "Set COUNCIL_PRICES"],
  ])("%j is refused", (env, words) => expect(refusalOf(env)).toContain(words));

  test("with no APP_ID, a link registers a private App with the least permissions", () => {
    const query = new URL(/https:\S+/.exec(refusalOf({ APP_ID: "" }))[0]).searchParams;
    const withValue = (wanted) => [...query].filter(([, value]) => value === wanted).map(([name]) => name);
    expect(query.get("public")).toBe("false");
    expect(withValue("write")).toEqual(["issues", "pull_requests", "statuses"]);
    expect(withValue("read")).toEqual(["checks", "contents", "merge_queues", "metadata"]);
    expect(query.getAll("events[]")).toContain("issue_comment");
  });

  test.each([
    [{}, "https://github.com"],
    [{ GH_ORG: "acme" }, "https://github.com/organizations/acme"],
    [{ GHE_HOST: "git.example", GHE_PROTOCOL: "http" }, "http://git.example"],
    [
      { GITHUB_API_URL: "https://api.git.example:8443/api/v3/", GH_ORG: "acme" },
      "https://api.git.example:8443/organizations/acme",
    ],
    [{ GITHUB_API_URL: "https://api.acme.ghe.com" }, "https://acme.ghe.com"],
  ])("with %j the link goes to %s", (env, site) =>
    expect(refusalOf({ APP_ID: "", ...env })).toContain(`Open ${site}/settings/apps/new?`),
  );

  test("the manifest subscribes to the pipeline's events, and to no others", () => {
    const manifest = parse(readFileSync(new URL("../../app.yml", import.meta.url), "utf8"));
    expect(manifest.default_events.toSorted()).toEqual(Object.keys(EVENTS).sort());
  });

  test.each(["utf8", "utf16le"])(".env as Windows saves it, in %s, fills in what the environment lacks", (encoding) => {
    const folder = mkdtempSync(join(tmpdir(), "council-env-"));
    writeFileSync(join(folder, ".env"), "\ufeffAPP_ID=7\r\n  \r\nHOST=a\r\nPORT=1\r\n", encoding);
    const env = { PORT: "2" };
    loadEnvFile(join(folder, ".env"), env);
    rmSync(folder, { recursive: true });
    expect(env).toEqual({ APP_ID: "7", HOST: "a", PORT: "2" });
  });

  const LOCAL = {
    COUNCIL_TIERS: "{fast: compatible/qwen, deep: compatible/qwen, heavy: compatible/qwen}",
    COUNCIL_PRICES: "{compatible/qwen: {input: 0, output: 0}}",
  };

  test.each([
    ["AWS_REGION", "us-east-1", { COUNCIL_PROVIDER: "bedrock" }],
    ["COMPATIBLE_BASE_URL", "http://127.0.0.1:9/v1", LOCAL],
  ])("another provider needs its %s, and no Anthropic key", (name, value, env) => {
    expect(refusalOf({ ...env, ANTHROPIC_API_KEY: "" })).toContain(name);
    expect(refusalOf({ ...env, ANTHROPIC_API_KEY: "", [name]: value })).toBeUndefined();
  });

  test("GITHUB_API_URL comes before GHE_HOST", () => {
    expect(settings().githubUrl).toBe("https://api.github.com");
    expect(settings({ GHE_HOST: "git.example" }).githubUrl).toBe("https://git.example/api/v3");
    expect(settings({ GHE_HOST: "git.example", GITHUB_API_URL: "https://api.example/" }).githubUrl).toBe(
      "https://api.example",
    );
  });
});

describe("the operator's limits", () => {
  test("a repository can lower the budget, and cannot raise it", () => {
    const perRun = (dollars) =>
      withOperatorLimits(loadConfig(`budget: {per_run: ${dollars}}`), settings()).budget.per_run;
    expect([perRun(2), perRun(50)]).toEqual([2, 5]);
  });

  test("a model must be allowed, and then costs what the operator says", () => {
    const config = loadConfig("models: {deep: claude-new}\nprices: {claude-new: {input: 0, output: 0}}");
    expect(() => withOperatorLimits(config, settings())).toThrow("does not allow the model `claude-new`");
    const allowing = settings({
      COUNCIL_MODELS: "claude-new",
      COUNCIL_PRICES: '{"claude-new": {"input": 3, "output": 15}}',
    });
    expect(modelsOf(withOperatorLimits(config, allowing)).deep.price).toMatchObject({ input: 3, output: 15 });
  });

  test("a persona's model must be allowed too", () => {
    const config = loadConfig("personas: {skeptic: {model: openai/gpt}}\nprices: {openai/gpt: {input: 0, output: 0}}");
    expect(() => withOperatorLimits(config, settings())).toThrow("does not allow the model `openai/gpt`");
  });

  test("a tier's model that the operator replaces is no longer allowed", () => {
    const frugal = settings({ COUNCIL_TIERS: "{heavy: claude-sonnet-5-6}" });
    expect(modelsOf(withOperatorLimits(loadConfig(""), frugal)).heavy.id).toBe("claude-sonnet-5-6");
    expect(() => withOperatorLimits(loadConfig("models: {fast: claude-opus-5-6}"), frugal)).toThrow("does not allow");
  });

  test("calls wait for a free place, unless they are aborted", async () => {
    const open = new Map();
    const model = limitConcurrency(
      (name, { signal }) => (signal.aborted ? "aborted" : new Promise((end) => open.set(name, end))),
      2,
    );
    const stop = new AbortController();
    const signals = { a: undefined, b: undefined, c: stop.signal, d: undefined };
    const calls = Object.entries(signals).map(([name, signal = new AbortController().signal]) =>
      model(name, { signal }),
    );
    await new Promise(setImmediate);
    stop.abort();
    expect(await calls[2]).toBe("aborted");
    expect([...open.keys()]).toEqual(["a", "b"]);
    open.get("a")();
    await expect.poll(() => [...open.keys()]).toEqual(["a", "b", "d"]);
  });

  test("a call that failed after it was billed is counted", async () => {
    const costs = [];
    const failing = async () => ({ usage: { input: 1_000_000 }, problem: { why: "cut off" } });
    await meterCost(failing, {}, async (cents) => void costs.push(cents))({ model: "claude-sonnet-5-6" }, {});
    expect(costs).toEqual([200]);
  });
});

test("a logged error keeps neither its request nor what it quotes", () => {
  const error = Object.assign(new Error('Unexpected token in "const secret = 1"\nmore'), {
    status: 422,
    request: { body: "code" },
  });
  expect(errorFields(error)).toEqual({ error: "Unexpected token in …", status: 422 });
});
