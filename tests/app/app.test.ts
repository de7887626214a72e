import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test } from "vitest";
import { signed, startApp, until } from "../support/app.ts";
import { answersOn, useWorlds } from "../support/world.ts";

// A first start is slow, so the tests share one data folder.
const folder = mkdtempSync(join(tmpdir(), "council-data-"));
const apps = [];
const startWorld = useWorlds();
afterEach(() => Promise.all(apps.splice(0).map((app) => app.stop())));
afterAll(() => rmSync(folder, { recursive: true }));

async function start({ gh, model }, env = {}) {
  const app = await startApp({ gh, model, env: { COUNCIL_DATA_DIR: folder, COUNCIL_TIME_SCALE: 0.002, ...env } });
  apps.push(app);
  return app;
}

let installations = 0;
/** A world whose comments and installation no earlier test has had. */
async function open(options = {}) {
  const world = await startWorld(options);
  world.repo.installation = ++installations;
  for (let skipped = 0; skipped < installations * 10; skipped++) world.issue();
  return world;
}

/** Holds the chair's answer until the function that it gives is called. */
function holdChair({ answers }) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  answers.submit_synthesis = () => released;
  return release;
}

const eyesOn = (thread) => thread.comments.filter(({ reactions }) => reactions.length).map(({ body }) => body);

test("a doubled delivery gets one review, and the logs name the run without its text", async () => {
  const world = await open();
  const pull = world.pull();
  const app = await start(world, { LOG_LEVEL: "trace" });
  const webhook = pull.comment("/council my private question");
  const replies = await Promise.all([app.deliver(webhook), app.deliver(webhook)]);
  await app.idle();
  expect(replies.map(({ text }) => text).sort()).toEqual(["queued", "repeated"]);
  expect(pull.reviews).toHaveLength(1);
  expect(eyesOn(pull)).toEqual(["/council my private question"]);
  const billed = world.model.calls.reduce((total, { cents }) => total + cents, 0);
  expect(await app.metric("council_cost_dollars_total")).toBeCloseTo(billed / 100, 6);
  await app.stop();
  expect(app.logs.join("\n")).toMatch(/"run":"\w{12}".*"end":"verdict"/);
  expect(app.logs.join("\n")).not.toMatch(/private question|randomUUID|ghs_|test-key|webhook-secret|PRIVATE KEY/);
});

test("a council and a huddle asked at once both answer, one after the other", async () => {
  const world = await open();
  const pull = world.pull();
  const app = await start(world);
  await Promise.all([app.deliver(pull.comment("/council")), app.deliver(pull.comment("/huddle --size 1"))]);
  await app.idle();
  expect(pull.reviews.map(({ body }) => /^## (\w+)/m.exec(body)[1]).sort()).toEqual(["Council", "Huddle"]);
  const modes = world.model.calls.map(({ wanted }) => (/review|synthesis/.test(wanted) ? "c" : "h")).join("");
  expect(modes).toMatch(/^(c+h+|h+c+)$/);
});

test("only a signed command is stored, and the metrics need their token", async () => {
  const world = await open();
  const pull = world.pull();
  const app = await start(world);
  const post = async (request) => (await fetch(`${app.url}/api/github/webhooks`, request)).status;
  const command = pull.comment("/council");
  expect(await post(signed(command, "another secret"))).toBe(401);
  expect(await post({ method: "POST", body: "{}" })).toBe(400);
  expect(await post({ ...signed(command), body: Buffer.alloc(26 * 2 ** 20) })).toBe(413);
  expect(await app.deliver(pull.comment("Looks good."))).toEqual({ status: 200, text: "ignored" });
  expect(await app.deliver({ ...command, payload: null })).toEqual({ status: 200, text: "ignored" });
  expect(await app.metric("council_jobs{")).toBe(0);
  expect((await fetch(`${app.url}/healthz`)).status).toBe(200);
  expect((await fetch(`${app.url}/metrics`)).status).toBe(401);
});

test("it refuses to start without a secret, without a key, or on a folder in use", async () => {
  const world = await open();
  await expect(start(world, { WEBHOOK_SECRET: "" })).rejects.toThrow(/exited with 1.*WEBHOOK_SECRET/);
  await expect(start(world, { WEBHOOK_SECRET: "development" })).rejects.toThrow(/exited with 1.*Probot's default/);
  await expect(start(world, { PRIVATE_KEY: "not a key" })).rejects.toThrow(/exited with 1.*private key/);
  await start(world);
  await expect(start(world)).rejects.toThrow(/exited with 1.*Another Council process/);
});

test.each(["kill", "stop"])("after a %s the run goes on, and repeats only the unfinished call", async (end) => {
  const world = await open();
  const pull = world.pull();
  const release = holdChair(world);
  const first = await start(world);
  await first.deliver(pull.comment("/council"));
  await until(() => world.calls("submit_synthesis").length);
  await first[end]();
  expect(first.logs.some((line) => line.includes("handed back"))).toBe(end === "stop");
  const before = world.model.calls.length;
  release();
  await (await start(world)).idle();
  expect(world.model.calls.slice(before).map(({ wanted }) => wanted)).toEqual(["submit_synthesis"]);
  expect(pull.reviews).toHaveLength(1);
});

test("a run outlasts its lease; meanwhile a writer's command waits with its eyes, and help is answered", async () => {
  const world = await open();
  const pull = world.pull();
  const release = holdChair(world);
  const app = await start(world, { COUNCIL_RUNS: 1 });
  await app.deliver(pull.comment("/council"));
  await app.deliver(pull.comment("/council me too", "mallory"));
  await app.deliver(pull.comment("/council --full"));
  await app.deliver(pull.comment("/council help"));
  await until(() => answersOn(pull).length === 1 && eyesOn(pull).length === 2);
  expect(eyesOn(pull)).toEqual(["/council", "/council --full"]);

  await new Promise((resolve) => setTimeout(resolve, 19_000));
  expect(world.calls("submit_synthesis")).toHaveLength(1);
  release();
  await app.idle();
  expect(pull.reviews).toHaveLength(2);
  expect(app.logs.filter((line) => line.includes('"attempt":2'))).toEqual([]);
});

test("a job that keeps failing ends in one visible failure, and frees its conversation", async () => {
  const world = await open();
  const issue = world.issue();
  const app = await start(world);
  const mend = world.gh.intercept(({ path }) => path.endsWith("/permission") && { status: 500 });
  await app.deliver(issue.comment("/council Which?"));
  await app.idle();
  expect(answersOn(issue)).toEqual([expect.stringContaining("Council could not finish")]);
  mend();
  await app.deliver(issue.comment("/council Which?"));
  await app.idle();
  expect(answersOn(issue)).toHaveLength(2);
});

test("an unexpected error is logged with its place in the source, and without the text that caused it", async () => {
  const world = await open();
  const app = await start(world);
  const body = { data: { repository: { issueOrPullRequest: { title: "private title" } } } };
  const mend = world.gh.intercept(({ path }) => path === "/graphql" && { status: 200, body });
  await app.deliver(world.issue().comment("/council help"));
  const line = await until(() => app.logs.find((each) => each.includes("The attempt failed")));
  mend();
  await app.idle();
  expect(JSON.parse(line).stack).toMatch(/^TypeError\n\s+at .*src\/github\/[\w-]+\.ts:\d+/);
  expect(line).not.toContain("private title");
});

test("a job that keeps killing its worker ends in a visible failure", async () => {
  const world = await open();
  const issue = world.issue();
  let app = await start(world);
  let reached = 0;
  // It hangs before its first step, since a finished step gives a job its tries back.
  world.gh.intercept(({ operation }) => operation === "Conversation" && reached < 5 && new Promise(() => reached++));
  await app.deliver(issue.comment("/council Which?"));
  for (let kills = 1; kills <= 5; kills++) {
    await until(() => reached === kills);
    await app.kill();
    app = await start(world);
  }
  await app.idle();
  expect(answersOn(issue)).toEqual([expect.stringContaining("stopped 5 times")]);
}, 120_000);

test("failed runs count against the month, which then refuses with no model call", async () => {
  const world = await open({ answers: { submit_review: { text: "No tool call." } } });
  const pull = world.pull();
  world.model.pace = { outputTokens: 15_000 };
  const first = await start(world);
  await first.deliver(pull.comment("/council"));
  await first.idle();
  expect(pull.reviews).toEqual([]);
  expect(await first.metric("council_dropped_voices_total")).toBe(3);
  const spent = await first.metric("council_cost_dollars_total");
  await first.stop();

  const calls = world.model.calls.length;
  const second = await start(world, { COUNCIL_BUDGET_PER_MONTH: spent });
  await second.deliver(pull.comment("/council"));
  await second.idle();
  expect(answersOn(pull).at(-1)).toContain("a month is spent");
  expect(world.model.calls).toHaveLength(calls);
});

test("on start it asks again for the deliveries that never arrived, oldest first; metrics are off by default", async () => {
  const world = await open();
  const delivery = (id, guid, status_code, more = {}) => ({
    ...{ id, guid, status_code, event: "issue_comment", action: "created", delivered_at: new Date().toISOString() },
    ...more,
  });
  world.gh.deliveries = [
    delivery(6, "newest", 0),
    delivery(5, "mended", 200),
    ...Array.from({ length: 100 }, (_, index) => delivery(100 + index, `fine-${index}`, 200)),
    delivery(4, "mended", 503),
    delivery(3, "an edit", 503, { action: "edited" }),
    delivery(2, "oldest", 502),
    delivery(1, "expired", 502, { delivered_at: "2020-01-01T00:00:00Z" }),
  ];
  const app = await start(world, { COUNCIL_METRICS_TOKEN: "" });
  await until(() => world.gh.redelivered.includes(6));
  expect(world.gh.redelivered).toEqual([2, 6]);
  expect((await fetch(`${app.url}/metrics`)).status).toBe(404);
});
