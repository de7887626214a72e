import { describe, expect, test } from "vitest";
import { Interrupted } from "../../src/common/failure.ts";
import { memoryJournal } from "../../src/meeting/journal.ts";
import { checkModel } from "../../src/model/check.ts";
import { KEYS } from "../stand-ins/model/credentials.ts";
import { finding } from "../support/shop.ts";
import { bySeat, keepsAll } from "../support/world.ts";
import { SEATS } from "./configs.ts";
import { billed, envOf, inTurn, MODELS, useProviders } from "./setting.ts";

const start = useProviders();

const read = { name: "read_file", input: { path: "src/charge.ts", from_line: 1, at: "head" } };
const missing = { name: "read_file", input: { path: "src/none.ts", from_line: 1, at: "head" } };
const looksTwice = (call) => (call.turn < 2 ? { tools: [read, missing] } : undefined);
const NOW = { "x-should-retry": "false" };

describe.each(Object.keys(MODELS))("%s", (provider) => {
  test("a review with lookups is posted, at the cost that the provider bills", async () => {
    const submit_review = bySeat({ Skeptic: looksTwice, rest: { input: { findings: [finding()] } } });
    const { review, model, callsOf } = await start(provider, {
      answers: { submit_review, submit_synthesis: keepsAll },
    });
    model.pace = { outputTokens: 900 };
    const { end, pull, report, dropped } = await review();

    expect([end, dropped]).toEqual(["verdict", {}]);
    expect(pull.threads[0].path).toBe("src/charge.ts");
    expect(new Set(model.calls.map((call) => call.provider))).toEqual(new Set([provider]));
    expect(callsOf("Skeptic").map(({ turn }) => turn)).toEqual([0, 1, 2]);
    expect(callsOf("Skeptic")[2].usage.cache_read_input_tokens).toBeGreaterThan(1000);
    expect(callsOf("Skeptic")[2].body.messages.at(-1).content).toMatchObject([
      { type: "tool_result", content: expect.stringContaining("randomUUID") },
      { type: "tool_result", content: expect.stringContaining("no such file") },
    ]);
    expect(report.minutes.cents).toBeCloseTo(billed(model), 6);
    expect(report.minutes.calls).toBe(model.calls.length);
  });

  test("a seat goes on to a second round after a crash, without strict tools, and no call is repeated", async () => {
    const world = await start(provider, { answers: { submit_review: bySeat({ Skeptic: looksTwice }) } });
    world.model.takesStrict = () => false;
    const event = world.pull().comment(`${SEATS} --debate`);
    const entries = new Map();
    const journal = memoryJournal(entries);
    const write = (key, value) => journal.write(key, JSON.parse(JSON.stringify(value)));
    const dying = (key, value) => (key.includes("turn-2/tool") ? Promise.reject(new Error("full")) : write(key, value));
    await expect(world.deliver(event, { journal: { entries, write: dying } })).rejects.toBeInstanceOf(Interrupted);

    // Thinking is bound to the tools that it began with, whatever the provider would take by now.
    world.model.takesStrict = undefined;
    const { end, report } = await world.deliver(event, { journal: { entries, write } });
    expect(end).toBe("verdict");
    expect(
      world
        .callsOf("Skeptic")
        .map(({ turn }) => turn)
        .slice(0, 4),
    ).toEqual([0, 1, 2, 3]);
    expect(report.minutes.gaps.filter(({ kind }) => kind === "dropped")).toEqual([]);
    expect(report.minutes.cents).toBeCloseTo(billed(world.model), 6);
    expect(report.minutes.calls).toBe(world.model.calls.length);
  });

  test("a 429, an overload and an overload in mid-stream are waited out", async () => {
    const submit_review = bySeat({
      Reviewer: inTurn({ status: 429 }, { status: 429 }),
      Skeptic: inTurn({ status: 529 }, { streamError: "overloaded_error" }),
      Operator: inTurn({ streamError: "overloaded_error" }, { status: 500 }),
    });
    const { review, calls } = await start(provider, { answers: { submit_review } });
    expect((await review()).dropped).toEqual({});
    expect(calls("submit_review")).toHaveLength(9);
  });

  test("a cut-off answer is asked for again, a refusal is not, and an error keeps the API's words but not the key", async () => {
    const submit_review = bySeat({
      Reviewer: { stop: "max_tokens" },
      Skeptic: { stop: "refusal" },
      Operator: { status: 400, message: `No such region for ${KEYS[provider]}`, headers: NOW },
    });
    const { review, callsOf } = await start(provider, { answers: { submit_review } });
    const { end, dropped } = await review();
    expect(end).toBe("failed");
    expect(dropped).toEqual({
      Reviewer: "the answer was cut off",
      Skeptic: `the model refused (${MODELS[provider].startsWith("claude") ? "cyber" : "content_filter"})`,
      Operator: "the API refused the request (No such region for [masked secret])",
    });
    expect(Object.keys(dropped).map((seat) => callsOf(seat).length)).toEqual([2, 1, 1]);
  });

  test("a stream that breaks off is charged for what it wrote, and a stalled one gets one deadline", async () => {
    const long = { input: { position: "word ".repeat(6000) }, dropAtEnd: true };
    const submit_review = bySeat({ Skeptic: long, Operator: { stall: true } });
    const world = await start(provider, { answers: { submit_review }, config: "call_timeout_seconds: 3" });
    const { report, dropped } = await world.review();
    expect(dropped).toEqual({ Skeptic: expect.stringContaining("the call failed"), Operator: "no answer in 3 s" });
    expect(world.callsOf("Operator")).toHaveLength(1);

    // The stand-in bills only the input of a call that it did not finish.
    const centsPerOutputToken = { openai: 12, compatible: 2 }[provider] / 10_000 || 10 / 10_000;
    const written = 2 * (30_000 / 2.7) * centsPerOutputToken;
    const charged = report.minutes.cents - billed(world.model);
    expect(charged).toBeGreaterThan(written);
    expect(charged).toBeLessThan(written * 1.5);
  });

  test("refused credentials fail a mode that could do without its planner", async () => {
    const { model, issue, deliver } = await start(provider);
    model.answer = () => ({ status: 401, message: "It has expired." });
    const { end, report } = await deliver(issue().comment("/council --think"));
    expect([end, model.calls.length]).toEqual(["failed", 1]);
    expect(report.failure.cause).toMatch(/the API key was refused \(.*It has expired\.\)/);
  });

  test("a check says what works, and what to fix", async () => {
    const { model } = await start(provider);
    const check = (options = {}, id = MODELS[provider]) => checkModel(envOf(model, provider), id, options);
    const isCloud = ["bedrock", "vertex", "foundry"].includes(provider);
    expect(await check()).toMatch(isCloud ? /only `--live` can tell/ : /the key can use|the server for .* answers/);
    expect(model.calls).toEqual([]);
    expect(await check({ live: true })).toContain("took Council's tools, and called the right one");
    model.takesStrict = () => false;
    expect(await check({ live: true })).toContain("not as strict ones");
    model.answer = () => ({ text: "Hello." });
    await expect(check({ live: true })).rejects.toThrow("without the tool call");
    await expect(check({ live: true }, `${MODELS[provider]}-x`)).rejects.toThrow("is not available to this key");
  });
});
