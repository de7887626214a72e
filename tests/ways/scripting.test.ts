import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reportJsonSchema } from "../../src/report/json-schema.ts";
import { API_KEY, ROOT, runAction, runProgram } from "../support/processes.ts";
import { AFTER, finding } from "../support/shop.ts";
import { bySeat, reviewerFinds } from "../support/world.ts";
import { useCheckouts } from "./in-checkout.ts";
import { readJson, validReport, validSarif } from "./schemas.ts";

const inCheckout = useCheckouts();
const allFind = (...findings) => bySeat({ rest: { input: { findings, stance: "fix first" } } });
const REFUSED = { status: 400, message: "No." };

describe("--fail-on", () => {
  test.each([
    ["blocker", "blocker", 2],
    ["blocker", "concern", 2],
    ["concern", "blocker", 0],
    ["concern", "concern", 2],
    ["nit", "concern", 0],
  ])("a %s, failing on a %s, exits %i", async (severity, least, code) => {
    const { write, council, answers } = await inCheckout();
    write(AFTER);
    answers.submit_review = allFind(finding({ severity }));
    expect((await council(["--fail-on", least])).code).toBe(code);
  });

  test("a change that too few seats read exits 1, and says why", async () => {
    const { write, council, answers } = await inCheckout();
    write(AFTER);
    answers.submit_review = bySeat({ Reviewer: { input: { findings: [] } }, rest: REFUSED });
    const { code, stdout, stderr } = await council(["--fail-on=blocker", "--json"]);
    expect([code, validReport(stdout).state]).toEqual([1, "unreviewed"]);
    expect(stderr).toContain("council: Not reviewed: ");
  });

  test("no change is a failure, unless only what is committed was asked for", async () => {
    const { write, council, model } = await inCheckout();
    expect((await council(["--fail-on", "blocker"])).code).toBe(1);
    write({ ...AFTER, "new.js": "fresh();\n" });
    const { code, stdout } = await council(["--committed", "--fail-on", "blocker", "--json"]);
    expect([code, model.calls]).toEqual([0, []]);
    expect(validReport(stdout)).toMatchObject({ state: "passed", findings: [] });
  });
});

test("--committed passes nothing where it finds no base", async () => {
  const { git, commit, council } = await inCheckout();
  git("branch", "--move", "production");
  commit(AFTER);
  for (const flags of [[], ["--debate"]])
    expect(await council(["--committed", ...flags])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no base"),
    });
  expect((await council(["Queue or cron?"])).code).toBe(0);
});

test("the manual's pre-push hook stops a blocker, and reviews only what is pushed", async () => {
  const { cwd, git, write, commit, model, answers } = await inCheckout();
  const [, hook] = /```sh\n(#!\/bin\/sh\n[^`]*)```/.exec(readFileSync(join(ROOT, "docs/cli.md"), "utf8"));
  git("clone", "--bare", ".", ".git/remote");
  git("remote", "add", "origin", join(cwd, ".git/remote"));
  git("fetch", "origin");
  write({
    ".git/hooks/pre-push": hook,
    ".git/bin/council": `#!/bin/sh\nexec "${process.execPath}" "${ROOT}dist/cli/council.js" "$@"\n`,
  });
  for (const program of ["hooks/pre-push", "bin/council"]) chmodSync(join(cwd, ".git", program), 0o755);
  const env = {
    PATH: `${cwd}/.git/bin:${process.env.PATH}`,
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: model.url,
  };
  const push = (...refs) => runProgram("git", ["push", "origin", ...refs], { cwd, env });

  git("switch", "--create", "retry");
  commit(AFTER);
  write({ "draft.js": "uncommitted();\n" });
  expect(await push("retry")).toMatchObject({ code: 1, stdout: expect.stringContaining("A retry charges twice") });
  expect(JSON.stringify(model.calls)).not.toContain("uncommitted()");

  git("switch", "main");
  expect(await push("retry")).toMatchObject({ code: 1, stderr: expect.stringContaining("Switch to") });
  expect(git("ls-remote", "origin")).not.toContain("retry");

  git("switch", "retry");
  answers.submit_review = reviewerFinds();
  expect((await push("retry")).code).toBe(0);
  const paidFor = model.calls.length;
  git("tag", "v1", "main");
  expect([(await push("v1", ":retry")).code, model.calls.length]).toEqual([0, paidFor]);
});

test("the JSON is plain, and its published schema is current", async () => {
  expect(readJson("docs/report.schema.json")).toEqual(reportJsonSchema());
  const { write, council, model } = await inCheckout();
  write(AFTER);
  const report = validReport((await council(["--json"])).stdout);
  expect(report).toMatchObject({
    version: 1,
    state: "blocked",
    unreviewed: null,
    findings: [
      {
        id: expect.stringMatching(/^\w+$/),
        severity: "blocker",
        path: "src/charge.ts",
        line: 5,
        side: "head",
        title: "A retry charges twice",
        text: "Each attempt has a new key.",
        fix: "Make the key once.",
        seats: ["Reviewer"],
        panel: 3,
        folded: null,
      },
    ],
    cost: { calls: model.calls.length },
  });
  expect(report.cost.dollars * 100).toBeCloseTo(model.calls.reduce((sum, { cents }) => sum + cents, 0));
  expect(report.positions.map(({ seat }) => seat)).toEqual(expect.arrayContaining(["Reviewer", "Skeptic"]));
});

describe("--format sarif", () => {
  const path = "src/größe #1.ts";
  const code = "const key = fresh();";

  test("it is valid, and a fingerprint holds when lines move and words change", async () => {
    const { write, council, answers } = await inCheckout();
    async function review(text, more) {
      write({ [path]: text });
      answers.submit_review = reviewerFinds(finding({ path, quote: code, ...more }));
      return validSarif((await council(["--format", "sarif"])).stdout).runs[0];
    }
    const first = await review(`${code}\n`, { line: 1, problem: "See [this](1) and {0}." });
    expect(first.invocations).toEqual([{ executionSuccessful: true }]);
    expect(first.results).toMatchObject([
      {
        level: "error",
        message: { text: expect.stringContaining("See \\[this\\](1) and {{0}}.") },
        locations: [
          {
            physicalLocation: { artifactLocation: { uri: "src/gr%C3%B6%C3%9Fe%20%231.ts" }, region: { startLine: 1 } },
          },
        ],
      },
    ]);
    const moved = await review(`other();\n\n${code}\n`, { line: 3, title: "Charged again" });
    expect(moved.results[0].partialFingerprints).toEqual(first.results[0].partialFingerprints);
    const other = await review("other();\n", { line: 1, quote: "other();" });
    expect(other.results[0].partialFingerprints).not.toEqual(first.results[0].partialFingerprints);
  });

  test("a run that failed is no clean result", async () => {
    const { write, council, answers } = await inCheckout();
    write(AFTER);
    answers.submit_review = REFUSED;
    const { code, stdout } = await council(["--format", "sarif"]);
    expect([code, validSarif(stdout).runs[0].invocations[0].executionSuccessful]).toEqual([1, false]);
  });
});

test("council findings lists what the Action left open, and believes no other account unless told to", async () => {
  const world = await inCheckout();
  const { council, model, gh } = world;
  const pull = world.pull();
  await runAction(world, pull.comment("/council"));
  const [paidFor, requested] = [model.calls.length, gh.requests.length];
  const list = (...args) => council(["findings", "--on", pull.url, ...args], { env: { ANTHROPIC_API_KEY: "" } });

  const report = validReport((await list("--json")).stdout);
  expect(report).toMatchObject({ state: "blocked", findings: [{ line: 5, fix: "Make the key once." }] });
  const { code, stdout } = await list("--fail-on", "blocker");
  expect([code, stdout]).toEqual([2, expect.stringContaining(`${report.findings[0].id} · src/charge.ts:5 · A retry`)]);
  expect(validReport((await list("--json", "--account", "alice")).stdout)).toMatchObject({
    state: "unreviewed",
    findings: [],
  });
  const writes = gh.requests
    .slice(requested)
    .filter(({ method, body }) => method !== "GET" && !body.query?.startsWith("query"));
  expect([model.calls.length, writes]).toEqual([paidFor, []]);
  expect((await council(["findings", "--on", world.issue().url])).code).toBe(1);
});

test("a checkout inherits the config that it extends", async () => {
  const { git, write, council, gh, calls } = await inCheckout({ ".github/council.yml": "extends: acme/rules\n" });
  gh.repo("acme/rules", { ".github/council.yaml": "ignore: [notes.txt]\n" });
  write({ ...AFTER, "notes.txt": "left out\n" });
  expect(await council()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no remote that says who owns it"),
  });

  git("remote", "add", "origin", "git@github.com:alice/shop.git");
  git("remote", "add", "upstream", "https://github.com/acme/shop");
  expect((await council(["--base", "main"])).code).toBe(0);
  expect(calls("submit_review")[0].text).not.toContain("+ left out");
});
