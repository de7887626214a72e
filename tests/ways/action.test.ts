import { expect, test } from "vitest";
import { envFor } from "../stand-ins/model/credentials.ts";
import { API_KEY, runAction } from "../support/processes.ts";
import { finding } from "../support/shop.ts";
import { answersOn, keepsAll, reviewerFinds, statusOf, useWorlds } from "../support/world.ts";
import { validReport } from "./schemas.ts";

const start = useWorlds();
const answers = () => ({ submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll });
const NOTHING_READ = { state: "unreviewed", blockers: "", unread: "", report: "null", "review-url": "" };

test("the bundle reviews, and gives its outputs and a summary", async () => {
  const world = await start({ answers: answers() });
  const pull = world.pull();
  const { code, outputs, summary } = await runAction(world, pull.comment("/council"));
  expect([code, outputs.state, outputs.blockers, outputs.unread]).toEqual([0, "blocked", "1", "0"]);
  expect(outputs["review-url"]).toContain(`pullrequestreview-${pull.reviews[0].id}`);
  expect(JSON.parse(outputs.report).findings[0]).toMatchObject({ path: "src/charge.ts", line: 5 });
  expect(summary).toMatch(/^## Council: 1 blocker[\s\S]*A retry charges twice/);
});

test("another comment makes no request", async () => {
  const world = await start();
  const { code, outputs } = await runAction(world, world.pull().comment("see docs/huddle"));
  expect([code, outputs, world.gh.requests]).toEqual([0, NOTHING_READ, []]);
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
  const env = { "INPUT_ANTHROPIC-API-KEY": "" };
  const { code, stdout, outputs } = await runAction(world, pull.label("council"), { env });
  expect(outputs).toEqual(NOTHING_READ);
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

test("with a token that cannot write, it names the permissions before any model call", async () => {
  const world = await start({ answers: answers() });
  const { code, stdout, outputs } = await runAction(world, world.pull().comment("/council"), {
    env: { "INPUT_GITHUB-TOKEN": world.gh.readOnlyToken },
  });
  expect([code, outputs.state, world.model.calls]).toEqual([1, "unreviewed", []]);
  expect(stdout).toContain("write access to issues and pull requests");
});

test("a verdict that cannot be posted is kept in the summary", async () => {
  const world = await start({ answers: answers() });
  world.answers.submit_synthesis = (call) => {
    world.gh.intercept(() => ({ status: 403, body: { message: "Resource not accessible by integration" } }));
    return keepsAll(call);
  };
  const { code, summary, outputs } = await runAction(world, world.pull().comment("/council"));
  expect([code, outputs.state, summary]).toEqual([1, "unreviewed", expect.stringContaining("A retry charges twice")]);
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
  expect(statusOf(pull)).toMatch(/not reviewed: .* \$0\.0\d spent here/);
});

test("an event that convenes nobody still says where the pull request stands", async () => {
  const world = await start({ answers: answers() });
  const pull = world.pull();
  const askForHelp = async () => (await runAction(world, pull.comment("/council help"))).outputs;
  expect(await askForHelp()).toMatchObject({ state: "unreviewed", blockers: "" });

  const reviewed = JSON.parse((await runAction(world, pull.comment("/council"))).outputs.report);
  const outputs = await askForHelp();
  expect(outputs).toMatchObject({ state: "blocked", blockers: "1" });
  const { id, title, fix } = reviewed.findings[0];
  expect(validReport(outputs.report)).toMatchObject({
    state: "blocked",
    findings: [{ id, title, fix, path: "src/charge.ts", line: 5, seats: ["Reviewer"] }],
    positions: [],
    cost: { dollars: 0, calls: 0 },
  });

  await runAction(world, pull.comment(`/council --dismiss ${id} The gateway drops repeats.`, "bob"));
  expect(await askForHelp()).toMatchObject({ state: "passed", blockers: "0", unread: "0" });
});

test("with auto and the gate, each push is reviewed, and the status follows into the merge queue", async () => {
  const world = await start({ config: "auto: true\ngate: blocker\n", answers: answers() });
  const pull = world.pull();
  const stateAt = (sha) => world.repo.statuses(sha).at(-1)?.state;
  expect((await runAction(world, pull.opened())).outputs.state).toBe("blocked");
  expect(stateAt(pull.head)).toBe("failure");

  world.answers.submit_review = reviewerFinds();
  const clean = world.pull({ files: { "tidy.js": "tidy();\n" } });
  await runAction(world, clean.opened());
  const { outputs } = await runAction(world, clean.push({ "tidy.js": "tidy(all);\n" }));
  expect([outputs.state, outputs.blockers, stateAt(clean.head)]).toEqual(["passed", "0", "success"]);

  const paidFor = world.model.calls.length;
  const group = world.repo.mergeGroup([clean]);
  const { code } = await runAction(world, group, { env: { "INPUT_ANTHROPIC-API-KEY": "" } });
  expect([code, stateAt(group.payload.merge_group.head_sha), world.model.calls.length]).toEqual([
    0,
    "success",
    paidFor,
  ]);
});

test("config-token reads a private parent, and nothing else", async () => {
  const world = await start({ config: "extends: acme/rules\n", answers: answers() });
  const parent = world.gh.repo("acme/rules", { ".github/council.yml": "threads: none\n" }, { isPrivate: true });
  parent.permissions["github-actions[bot]"] = "none";
  const pull = world.pull();
  const refused = await runAction(world, pull.comment("/council"));
  expect([refused.code, refused.outputs.state, world.model.calls]).toEqual([1, "unreviewed", []]);
  expect(answersOn(pull)[0]).toContain("give the Action the input `config-token`");

  const token = world.gh.tokenFor("alice");
  await runAction(world, pull.comment("/council"), { env: { "INPUT_CONFIG-TOKEN": token } });
  expect([world.calls("submit_synthesis").length, pull.threads]).toEqual([1, []]);
  const sentWithIt = world.gh.requests.filter(({ login }) => login === "alice");
  expect(sentWithIt.map(({ path }) => decodeURIComponent(path))).toEqual([
    "/repos/acme/rules/contents/.github/council.yml",
  ]);
});

test.each(["bedrock", "vertex", "foundry"])("the bundle reviews on %s, with no Anthropic key", async (provider) => {
  const world = await start({ answers: answers() });
  const { COUNCIL_PROVIDER, ...variables } = envFor(world.model.url, provider);
  const env = { ...variables, INPUT_PROVIDER: provider, "INPUT_ANTHROPIC-API-KEY": "" };
  const { outputs } = await runAction(world, world.pull().comment("/council"), { env });
  expect([outputs.state, new Set(world.model.calls.map((call) => call.provider))]).toEqual([
    "blocked",
    new Set([provider]),
  ]);
});

test("a provider that does not exist is named, and no other stands in", async () => {
  const world = await start();
  const pull = world.pull();
  await runAction(world, pull.comment("/council"), { env: { INPUT_PROVIDER: "bedrok" } });
  expect([answersOn(pull)[0], world.model.calls]).toEqual([expect.stringContaining("is not a provider of Claude"), []]);
});

test("an unexpected error logs where in the source it came from, and passes nothing", async () => {
  const world = await start();
  world.gh.intercept(() => ({ status: 200, body: { data: {} } }));
  const { code, stdout, outputs } = await runAction(world, world.pull().comment("/council"));
  expect([code, outputs]).toEqual([1, NOTHING_READ]);
  expect(stdout).toMatch(/TypeError\n\s+at src\/github\/[\w-]+\.ts:\d+:\d+/);
});
