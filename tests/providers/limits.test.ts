import { afterEach, expect, test, vi } from "vitest";
import { Latch } from "../../src/meeting/latch.ts";
import { pauseAfter, Throttle } from "../../src/meeting/throttle.ts";
import { startDeadline } from "../../src/model/deadline.ts";
import { Meter } from "../../src/model/meter.ts";
import { RateLimit } from "../stand-ins/model/rate-limit.ts";
import { numberedLines } from "../support/shop.ts";
import { bySeat } from "../support/world.ts";
import { SEATS } from "./configs.ts";
import { billed, inTurn, useProviders } from "./setting.ts";

const start = useProviders();
afterEach(() => vi.useRealTimers());

const filesOf = (count, lines) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`file${index}.js`, numberedLines(lines)]));

test("a key with 50,000 input tokens a minute loses no part of a large change", async () => {
  const { model, pull, review } = await start("anthropic", { model: "claude-haiku-5-5" });
  // The minute is shortened to a second.
  model.rateLimit = new RateLimit(50_000, 1000);
  const { dropped, report } = await review(SEATS, pull({ files: filesOf(4, 3000) }));
  expect(model.rateLimit.refusals).toBeGreaterThan(0);
  expect([dropped, report.coverage.unread]).toEqual([{}, []]);
  expect(report.minutes.readings.filter(({ heard }) => heard === 3).length).toBeGreaterThanOrEqual(4);
});

test.each([
  ["a first overload", { kind: "overload" }, 0, 500],
  ["one that has lasted 8 s", { kind: "overload" }, 8000, 8000],
  ["one that has lasted 32 s", { kind: "overload" }, 32_000, undefined],
  ["a rate limit that names its wait", { kind: "rate_limit", retryAfterMs: 55_000 }, 0, 55_000],
  ["one that has lasted five minutes", { kind: "rate_limit" }, 300_000, 30_000],
  ["one that asks for an hour", { kind: "rate_limit", retryAfterMs: 3_600_000 }, 0, undefined],
  ["a refused key", { kind: "denied" }, 0, undefined],
])("the pause after %s", (_, problem, troubleMs, pauseMs) => expect(pauseAfter(problem, troubleMs)).toBe(pauseMs));

test("an overload is waited out although another call met one long ago and is still at work", async () => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  const throttle = new Throttle();
  const { signal } = new AbortController();
  const overload = { problem: { kind: "overload", final: false } };
  const working = new Latch();
  const replies = [overload, new Promise(() => {})];
  void throttle.run(signal, async (onStart) => {
    if (replies.length === 1) for (const tell of [onStart, working.open]) tell();
    return replies.shift();
  });
  await working.opened;
  vi.setSystemTime(Date.now() + 60_000);
  const later = inTurn(overload, { stop: "ended" });
  expect(await throttle.run(signal, async () => later())).toEqual({ stop: "ended" });
});

test.each([
  ["asks for an hour's wait", { headers: { "retry-after": "3600" } }, "rate limited"],
  ["can never fit the request", { message: "Request too large for gpt-5.6" }, "the API refused the request"],
  ["is for want of credit", { code: "insufficient_quota" }, "spending limit was reached"],
])("a 429 that %s is not waited out", async (_, reply, why) => {
  const { review, callsOf } = await start("openai", { answers: { submit_review: { status: 429, ...reply } } });
  expect((await review()).report.failure.cause).toContain(why);
  expect(callsOf("Skeptic")).toHaveLength(1);
});

test("a cancelled run stops waiting for a rate limit", async () => {
  const world = await start("anthropic");
  const stop = new AbortController();
  world.model.answer = () => {
    setTimeout(() => stop.abort(new Error("Stopped.")), 100);
    return { status: 429, headers: { "retry-after": "500" } };
  };
  const { end } = await world.deliver(world.pull().comment(SEATS), { signal: stop.signal });
  expect(end).toBe("failed");
  expect(world.model.calls.length).toBeLessThanOrEqual(3);
});

test("parts, lookups and answers fit a small local model, which costs nothing", async () => {
  const reads = [1, 400, 800].map((from_line) => ({
    name: "read_file",
    input: { path: "file0.js", from_line, at: "head" },
  }));
  const answers = { submit_notes: (call) => (call.turn < 2 ? { tools: reads } : undefined) };
  const env = { COMPATIBLE_API_KEY: "" };
  const { model, pull, review } = await start("compatible", { model: "compatible/llama3.3:70b", answers, env });
  const { dropped, report } = await review("/council --seats reviewer,skeptic", pull({ files: filesOf(1, 2500) }));
  expect([dropped, report.coverage.unread, report.minutes.cents]).toEqual([{}, [], 0]);
  expect(report.minutes.readings.length).toBeGreaterThan(1);
  for (const { usage, body, headers } of model.calls) {
    const prompt = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
    expect(prompt + body.max_tokens).toBeLessThanOrEqual(32_000);
    expect(headers.authorization).toBeUndefined();
  }
});

test("a server that silently cuts the prompt has not reviewed the change", async () => {
  const { pull, review } = await start("compatible", { answers: { submit_review: { promptTokens: 2048 } } });
  const { end, report, standing } = await review(SEATS, pull({ files: filesOf(1, 1000) }));
  expect([end, standing.state]).toEqual(["failed", "unreviewed"]);
  expect(report.failure.cause).toContain("the server read only 2048 of about");
});

test("a server that reports no usage is charged at an estimate, and `stop` after a tool call is a tool call", async () => {
  const answers = {
    submit_review: bySeat({ rest: { input: {}, noUsage: true, finish: "stop" } }),
    submit_synthesis: { noUsage: true },
  };
  const { review, model } = await start("compatible", { answers });
  const { dropped, report } = await review();
  expect(dropped).toEqual({});
  expect(report.minutes.cents).toBeGreaterThan(billed(model));
});

test("hidden thinking that is broken off is charged by its time, up to the tokens allowed", () => {
  vi.useFakeTimers();
  const request = { system: "", tools: [], messages: [], maxTokens: 16_000 };
  const meter = new Meter(() => {});
  expect(meter.usageOf(request).input).toBe(0);
  meter.accept();
  meter.report({ input: 70 });
  meter.wrote();
  vi.advanceTimersByTime(30_000);
  expect(meter.usageOf(request)).toMatchObject({ input: 70, output: 3000 });
  vi.advanceTimersByTime(600_000);
  expect(meter.usageOf(request).output).toBe(16_000);
});

test("a response that never begins is given up early, and one that has begun gets the whole deadline", () => {
  vi.useFakeTimers();
  const options = { signal: new AbortController().signal, timeoutMs: 600_000 };
  const [stalled, working] = [false, true].map((started) => startDeadline(options, () => started));
  vi.advanceTimersByTime(120_000);
  expect([stalled.signal.aborted, working.signal.aborted]).toEqual([true, false]);
  vi.advanceTimersByTime(480_000);
  expect(stalled.problem()).toMatchObject({ why: "the answer had not begun after 120 s", final: false });
  expect(working.problem()).toMatchObject({ why: "no answer in 600 s", final: true });
});
