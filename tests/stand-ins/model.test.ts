import Anthropic from "@anthropic-ai/sdk";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { startModel } from "./model/index.ts";

const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const tool = (input_schema) => ({ name: "submit_review", strict: true, input_schema });
const text = (text: string) => ({ type: "text", text });
const cached = (words: string) => ({ ...text(words), cache_control: { type: "ephemeral" } });
const user = (...content) => ({ role: "user", content });
const many = (length: number, make) => Array.from({ length }, (_, index) => make(index));
const fields = (count: number, schema) => Object.fromEntries(many(count, (index) => [`field${index}`, schema]));

const REVIEW = tool(
  object({
    summary: { type: "string" },
    vote: { enum: ["yes", "no"] },
    findings: { type: "array", items: object({}) },
  }),
);
const QUESTION = user(text("Call submit_review."));
const DIFF = "x".repeat(27_000);

let model: Awaited<ReturnType<typeof startModel>>;
let client: Anthropic;
beforeEach(async () => {
  model = await startModel();
  client = new Anthropic({ apiKey: "dummy", baseURL: model.url, maxRetries: 0 });
});
afterEach(() => {
  vi.useRealTimers();
  return model.close();
});

const request = (changes) => ({
  model: "claude-sonnet-5-6",
  max_tokens: 2000,
  tools: [REVIEW],
  messages: [QUESTION],
  ...changes,
});
const ask = (changes = {}, options = {}) => client.messages.stream(request(changes), options).finalMessage();
const tokensRead = async (changes) => (await ask(changes)).usage.cache_read_input_tokens;

test("fills in the wanted tool around a scripted input", async () => {
  model.answer = () => ({ input: { vote: "no" } });
  const { content, stop_reason } = await ask();
  expect(stop_reason).toBe("tool_use");
  expect(content).toMatchObject([
    { type: "thinking" },
    { input: { summary: expect.any(String), vote: "no", findings: [] } },
  ]);
  expect(model.calls).toMatchObject([{ wanted: "submit_review", turn: 0, finished: true }]);
});

test.each([
  ["temperature", { temperature: 0 }],
  ["budget_tokens", { thinking: { type: "enabled", budget_tokens: 1024 } }],
  ["prefill", { messages: [QUESTION, { role: "assistant", content: "{" }] }],
  ["tool_choice", { tool_choice: { type: "any" } }],
  ["at most 4", { system: many(5, () => cached("a")) }],
  ["non-empty", { messages: [user(text(""))] }],
  ["surrogate", { system: "😀".slice(0, 1) }],
  ["too long", { system: DIFF.repeat(101) }],
  ["maxLength", { tools: [tool(object({ a: { type: "string", maxLength: 9 } }))] }],
  ["additionalProperties", { tools: [tool({ type: "object" })] }],
  ["recursive", { tools: [tool(object({ a: { $ref: "#" } }))] }],
  ["24 optional", { tools: [tool(object(fields(25, { type: "string" }), []))] }],
  ["16 union", { tools: [tool(object(fields(17, { type: ["string", "null"] })))] }],
])("refuses: %s", async (reason, changes) => {
  await expect(ask(changes)).rejects.toMatchObject({ status: 400 });
  expect(model.violations).toEqual([expect.stringContaining(reason)]);
});

test("an unknown model is a 404 but no violation", async () => {
  await expect(ask({ model: "claude-nope" })).rejects.toMatchObject({ status: 404 });
  await expect(client.models.retrieve("claude-nope")).rejects.toMatchObject({ status: 404 });
  expect(await client.models.retrieve("claude-opus-5-6")).toMatchObject({ max_tokens: 128_000 });
  expect(model.violations).toEqual([]);
});

test("a tool loop must be whole and append-only", async () => {
  const { content } = await ask();
  const result = { type: "tool_result", tool_use_id: content[1].id, content: "ok" };
  const loop = (first, turn, ...last) =>
    ask({ messages: [first, { role: "assistant", content: turn }, user(...last)] });
  await loop(user(cached("Call submit_review.")), content, result);
  await expect(loop(QUESTION, content, text("First"), result)).rejects.toThrow("tool_result");
  await expect(loop(QUESTION, content.slice(1), result)).rejects.toThrow("thinking block");
  await expect(loop(user(text("Edited")), content, result)).rejects.toThrow("signature");
});

test("caches an exact prefix per model and effort, for five minutes", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const system = [cached(DIFF)];
  expect(await tokensRead({ system })).toBe(0);
  expect(await tokensRead({ system })).toBeGreaterThan(10_000);
  expect(model.calls[0].cents / model.calls[0].uncachedCents).toBeCloseTo(1.25, 1);
  expect(model.calls[1].cents / model.calls[1].uncachedCents).toBeLessThan(0.1);
  for (const change of [{ model: "claude-opus-5-6" }, { output_config: { effort: "low" } }, { tools: [] }]) {
    expect(await tokensRead({ system, ...change })).toBe(0);
  }
  vi.setSystemTime(Date.now() + 300_000);
  expect(await tokensRead({ system })).toBe(0);
});

test("skips short prefixes and looks back only 20 blocks", async () => {
  expect((await ask({ system: [cached("Short")] })).usage.cache_creation_input_tokens).toBe(0);
  await client.messages.create(request({ system: [cached(DIFF)], max_tokens: 0 }));
  const after = (blocks: number) => ({ system: [text(DIFF), ...many(blocks, () => text("a")), cached("b")] });
  expect(await tokensRead(after(25))).toBe(0);
  expect(await tokensRead(after(5))).toBeGreaterThan(0);
});

test("calls started together all pay to write", async () => {
  model.pace = { firstTokenMs: 300, outputTokens: 1000 };
  expect(await Promise.all(many(2, () => tokensRead({ system: [cached(DIFF)] })))).toEqual([0, 0]);
  expect(model.calls[0].usage.output_tokens).toBe(1000);
});

test("fails on cue", async () => {
  const failing = (reply, options = {}) => {
    model.answer = () => reply;
    return ask({}, options);
  };
  await expect(failing({ status: 529 })).rejects.toMatchObject({ status: 529, type: "overloaded_error" });
  await expect(failing({ streamError: "api_error" })).rejects.toMatchObject({ status: undefined, type: "api_error" });
  await expect(failing({ drop: true })).rejects.toBeInstanceOf(Anthropic.APIConnectionError);
  await expect(failing({ stall: true }, { signal: AbortSignal.timeout(200) })).rejects.toThrow();
  expect(await failing({ stop: "refusal" })).toMatchObject({ stop_details: { category: "cyber" } });
  expect(model.calls.map((call) => call.finished)).toEqual([false, false, false, false, true]);
  expect(model.violations).toEqual([]);
});
