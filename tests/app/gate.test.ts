import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startApp, until } from "../support/app.ts";
import { finding } from "../support/shop.ts";
import { answersOn, keepsAll, reviewerFinds, useWorlds } from "../support/world.ts";

const folder = mkdtempSync(join(tmpdir(), "council-gate-"));
const startWorld = useWorlds();
afterAll(() => rmSync(folder, { recursive: true }));

let worlds = 0;
/** An App on a repository with the gate on. The tests share a database, so their commands need ids of their own. */
async function start(auto) {
  const answers = { submit_review: reviewerFinds(), submit_synthesis: keepsAll };
  const world = await startWorld({ config: `gate: blocker\nauto: ${auto}`, answers });
  worlds++;
  for (let skipped = 0; skipped < worlds * 10; skipped++) world.issue();
  const app = await startApp({ ...world, env: { COUNCIL_DATA_DIR: folder, COUNCIL_TIME_SCALE: 0.002 } });
  onTestFinished(app.stop);
  async function send(webhook) {
    expect((await app.deliver(webhook)).text).toBe("queued");
    await app.idle();
  }
  const states = (sha) => world.repo.statuses(sha).map(({ state }) => state);
  return { ...world, app, send, states };
}

test("a pull request is reviewed unasked, blocked, dismissed, pushed to, and passes in a merge group", async () => {
  const { pull, send, states, answers, model, repo } = await start("true");
  const request = pull();
  answers.submit_review = reviewerFinds(finding());
  await send(request.opened());
  expect(states(request.head)).toEqual(["pending", "failure"]);

  const calls = model.calls.length;
  const blockedGroup = repo.mergeGroup([request]);
  await send(blockedGroup);
  expect(states(blockedGroup.payload.merge_group.head_sha)).toEqual(["failure"]);
  const [dismissal] = /\/council --dismiss \w+/.exec(request.threads[0].posts[0].body);
  await send(request.comment(dismissal, request.author));
  expect(states(request.head).at(-1)).toBe("failure");
  await send(request.review(`${dismissal} The gateway dedupes.`, "bob"));
  expect([states(request.head).at(-1), model.calls.length]).toEqual(["success", calls]);

  answers.submit_review = reviewerFinds();
  await send(request.push({ "src/refund.ts": "refund();\n" }));
  expect(states(request.head)).toEqual(["pending", "success"]);
  const group = repo.mergeGroup([request]);
  await send(group);
  expect(states(group.payload.merge_group.head_sha)).toEqual(["success"]);
});

test("outsiders' pull requests are reviewed until their day's cap is spent, and a writer can still ask", async () => {
  const { pull, send, states, model } = await start("{ outsiders: 0.65 }");
  const [first, second] = [1, 2].map((number) => pull({ title: `Try ${number}`, author: "visitor", fork: true }));
  model.pace = { outputTokens: 4000 };
  await send(first.opened());
  expect(states(first.head).at(-1)).toBe("success");

  const calls = model.calls.length;
  await send(second.opened());
  expect(answersOn(second)).toEqual([expect.stringContaining("a day for outsiders' pull requests is spent")]);
  expect([states(second.head).includes("success"), model.calls.length]).toEqual([false, calls]);
  await send(second.comment("/council", "bob"));
  expect(states(second.head).at(-1)).toBe("success");
});

test("a job that keeps failing leaves an error, and not a status that waits for ever", async () => {
  const { pull, send, states, gh } = await start("true");
  const request = pull();
  gh.intercept(({ path }) => path.endsWith("/permission") && { status: 500 });
  await send(request.opened());
  expect(states(request.head)).toEqual(["error"]);
});

test("help, which does not wait its turn, leaves the status to the run in progress", async () => {
  const { pull, send, states, answers, app, calls } = await start("true");
  const request = pull();
  await send(request.opened());
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  answers.submit_review = reviewerFinds(finding());
  answers.submit_synthesis = (call) => released.then(() => keepsAll(call));
  const chairCalls = calls("submit_synthesis").length;
  await app.deliver(request.comment("/council --full"));
  await until(() => calls("submit_synthesis").length > chairCalls);
  await app.deliver(request.comment("/council help"));
  await until(async () => (await app.metric("council_jobs{")) === 1);
  release();
  await app.idle();
  expect(states(request.head)).toEqual(["pending", "success", "pending", "failure"]);
});
