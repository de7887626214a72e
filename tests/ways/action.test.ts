import { expect, test } from "vitest";
import { API_KEY, runAction } from "../support/processes.ts";
import { finding } from "../support/shop.ts";
import { answersOn, keepsAll, reviewerFinds, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const answers = () => ({ submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll });

test("the bundle reviews, and gives its outputs and a summary", async () => {
  const world = await start({ answers: answers() });
  const pull = world.pull();
  const { code, outputs, summary } = await runAction(world, pull.comment("/council"));
  expect([code, outputs.blockers, outputs.unread]).toEqual([0, "1", "0"]);
  expect(outputs["review-url"]).toContain(`pullrequestreview-${pull.reviews[0].id}`);
  expect(JSON.parse(outputs.report).findings[0]).toMatchObject({ path: "src/charge.ts", line: 5 });
  expect(summary).toMatch(/^## Council: 1 blocker[\s\S]*A retry charges twice/);
});

test("another comment makes no request", async () => {
  const world = await start();
  const { code, outputs } = await runAction(world, world.pull().comment("see docs/huddle"));
  expect([code, outputs.report, outputs.blockers, world.gh.requests]).toEqual([0, "null", "", []]);
});

test("when every call fails the job fails, and its log holds no key and no workflow command", async () => {
  const world = await start({
    answers: { submit_review: { status: 400, message: `${API_KEY}\n::add-mask::x ##[group]y` } },
  });
  const pull = world.pull();
  const { code, stdout } = await runAction(world, pull.comment("/council"));
  expect([code, answersOn(pull)]).toEqual([1, [expect.stringContaining("not reviewed")]]);
  expect(stdout.match(/^::[\w-]+/gm)).toEqual(["::error"]);
  expect(stdout).not.toMatch(new RegExp(`##\\[|${API_KEY}`));
});

test("without a key it says where to put one", async () => {
  const world = await start();
  const pull = world.pull();
  await runAction(world, pull.comment("/council"), { env: { "INPUT_ANTHROPIC-API-KEY": "" } });
  expect(answersOn(pull)[0]).toContain("the input `anthropic-api-key`");
});

test("on a fork, a label ends green with a notice, and a comment works", async () => {
  const world = await start();
  const pull = world.pull({ fork: true });
  const { code, stdout } = await runAction(world, pull.label("council"), { env: { "INPUT_ANTHROPIC-API-KEY": "" } });
  expect([code, stdout, world.gh.requests]).toEqual([
    0,
    expect.stringMatching(/::notice::.*fork.*Comment \/council/),
    [],
  ]);
  await runAction(world, pull.comment("/council"));
  expect(pull.reviews).toHaveLength(1);
});

test("a run that Dependabot starts ends green with a notice when it has no key", async () => {
  const world = await start();
  const pull = world.pull();
  pull.label("council");
  const push = pull.push({ "a.js": "a();\n" }, "dependabot[bot]");
  const { code, stdout } = await runAction(world, push, { env: { "INPUT_ANTHROPIC-API-KEY": "" } });
  expect([code, stdout, world.gh.requests]).toEqual([0, expect.stringMatching(/::notice::.*Dependabot/), []]);
});

test("with a token that cannot write, it names the permissions and keeps the verdict in the summary", async () => {
  const world = await start({ answers: answers() });
  const { code, stdout, summary } = await runAction(world, world.pull().comment("/council"), {
    env: { "INPUT_GITHUB-TOKEN": world.gh.readOnlyToken },
  });
  expect([code, summary]).toEqual([1, expect.stringContaining("A retry charges twice")]);
  expect(stdout).toContain("write access to issues and pull requests");
});

test("a second job's cancel stops the first", async () => {
  const world = await start();
  const issue = world.issue();
  world.answers.submit_seating = async () => {
    await expect.poll(() => statusOf(issue)).toContain("Council");
    await runAction(world, issue.comment("/council cancel"));
  };
  const { code } = await runAction(world, issue.comment("/council"));
  expect([code, world.model.calls.length, answersOn(issue)[1]]).toEqual([
    0,
    1,
    expect.stringContaining("## Council: cancelled"),
  ]);
});

test("a cancelled workflow still says what was spent", async () => {
  const world = await start();
  const pull = world.pull();
  const onSpawn = (child) => {
    world.answers.submit_synthesis = () => child.kill("SIGINT") && { stall: true };
  };
  await runAction(world, pull.comment("/council"), { onSpawn });
  expect(answersOn(pull)[0]).toMatch(/workflow run was cancelled[\s\S]*\*\*Reviewer\*\*[\s\S]*\$0\.0/);
  expect(statusOf(pull)).toContain("[cancelled]");
});
