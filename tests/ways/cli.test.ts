import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { makeCheckout } from "../support/checkout.ts";
import { runCli } from "../support/processes.ts";
import { AFTER, BEFORE, finding } from "../support/shop.ts";
import { bySeat, keepsAll, reviewerFinds, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();

async function inCheckout(files = {}) {
  const world = await start({ answers: { submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll } });
  const checkout = makeCheckout({ ...BEFORE, ...files });
  onTestFinished(checkout.remove);
  return {
    ...world,
    ...checkout,
    council: (args = [], options = {}) => runCli(world, args, { cwd: checkout.cwd, ...options }),
  };
}

test("it reviews the branch with its uncommitted and new files, and prints progress and a readable verdict", async () => {
  const { git, commit, write, council, calls, answers } = await inCheckout();
  git("switch", "--create", "retry");
  commit(AFTER, "Retry charges");
  git("switch", "main");
  commit({ "later.js": "onMain();\n" });
  git("switch", "retry");
  write({ "src/gateway.ts": "edited();\n", "größe #1.js": "fresh();\n" });
  answers.submit_synthesis = (call) => ({ input: { ...keepsAll(call).input, agreed: "Red \u001b[31malert, @bob." } });
  const { code, stdout, stderr } = await council();
  const { text } = calls("submit_review")[0];
  for (const shown of [
    "Retry charges",
    "5 +     const key",
    "1 + edited();",
    '"größe #1.js" status="added">\n1 + fresh();',
  ])
    expect(text).toContain(shown);
  expect(text).not.toContain("onMain");
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Reviewer, Skeptic.*\n[\s\S]*Positions: 3 of 3 done/)]);
  expect(stdout).toMatch(/Council: 1 blocker[\s\S]*src\/charge.ts:5 · A retry charges twice[\s\S]*alert, @bob/);
  for (const noise of ["\u001b", "<details", "<sub>", "**"]) expect(stdout).not.toContain(noise);
});

test("ignored files, untracked keys and what is behind a symlink are refused", async () => {
  const { cwd, write, council, answers, model } = await inCheckout({ ".gitignore": "private/\n" });
  write({
    ...AFTER,
    "private/notes.txt": "HIDDEN one\n",
    ".env.local": "HIDDEN two\n",
    "deploy.pem": "HIDDEN three\n",
  });
  symlinkSync("private/notes.txt", join(cwd, "link.txt"));
  symlinkSync("private", join(cwd, "folder"));
  const paths = ["private/notes.txt", ".env.local", "deploy.pem", "link.txt", "folder/notes.txt", ".git/config"];
  const tools = [
    ...paths.map((path) => ({ name: "read_file", input: { path, from_line: 1, at: "head" } })),
    { name: "search", input: { pattern: "HID+EN", path: "", at: "head" } },
  ];
  answers.submit_review = bySeat({ Reviewer: (call) => (call.turn ? undefined : { tools }) });
  const { minutes, coverage } = JSON.parse((await council(["--json"])).stdout);
  expect(minutes.gaps).toHaveLength(6);
  expect(coverage.unread).toContainEqual({ path: ".env.local", why: "may hold secrets" });
  expect(JSON.stringify(model.calls)).not.toContain("HIDDEN");
});

test("a saved diff reads the same however it was saved, and whether or not it is applied", async () => {
  const { git, write, commit, council, calls } = await inCheckout({ ".gitignore": "*.diff\n" });
  git("switch", "--create", "retry");
  commit(AFTER);
  const diff = git("diff", "main");
  const forms = {
    "clean.diff": diff,
    "powershell.diff": Buffer.from(`\ufeff${diff.replaceAll("\n", "\r\n")}`, "utf16le"),
    "trimmed.diff": diff.replace(/ +$/gm, "").trimEnd(),
    "colour.diff": git("diff", "--color", "main"),
    "mail.diff": git("format-patch", "--stdout", "main"),
    "bare.diff": git("diff", "--no-prefix", "main"),
  };
  write(forms);
  for (const file of Object.keys(forms))
    expect(JSON.parse((await council(["--diff", file, "--json"])).stdout).findings[0].line).toBe(5);
  git("switch", "main");
  expect((await council(["--diff", "-"], { input: diff })).code).toBe(0);
  expect(
    new Set(
      calls("submit_review")
        .filter((call) => seatOf(call) === "Reviewer")
        .map(({ text }) => text),
    ).size,
  ).toBe(1);
});

test("--on reads a pull request, and only --post writes", async () => {
  const { pull, issue, council, gh } = await inCheckout();
  const request = pull();
  expect((await council(["--on", `${request.url}/files`])).stdout).toContain("A retry charges twice");
  expect((await council(["huddle", "--prs", "--on", issue().url])).stdout).toContain("1 of 1 can go now");
  expect(gh.requests.filter(({ method, body }) => method !== "GET" && !body.query?.startsWith("query"))).toEqual([]);
  expect((await council(["--on", request.url, "--post"])).stderr).toContain("Posted http");
  expect([request.reviews[0].author, request.threads.length]).toEqual(["alice", 1]);
});

test("a reader that leaves early is no error", async () => {
  const { write, council } = await inCheckout();
  write(AFTER);
  expect((await council([], { onSpawn: (child) => child.stdout.destroy() })).code).toBe(0);
});

test("council huddle takes a comment's flags", async () => {
  const { council, calls } = await inCheckout();
  await council(["huddle", "Queue", "or", "cron?", "--lenses", "site reliability, legal", "--hats=white"]);
  expect(calls("submit_contribution").map(seatOf).sort()).toEqual(["Legal", "Site reliability"]);
  expect(calls("submit_contribution")[0].text).toContain("<topic>\nQueue or cron?\n");
});

test.each([
  [[], "There is no change to review"],
  [["--base", "nowhere"], "no commit called nowhere"],
  [["--post"], "Add --on URL"],
  [["--jsno"], "Did you mean --json?"],
  [["--debat"], "Did you mean `--debate`?"],
  [["--diff", "src/charge.ts"], "holds no diff"],
  [["--diff", "missing.diff"], "cannot be opened"],
  [["--on", "shop"], "not the URL of a pull request"],
])("%j is told: %s", async (args, message) => {
  const { council, model } = await inCheckout();
  expect(await council(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(model.calls).toEqual([]);
});

describe("setting up", () => {
  test("init writes a workflow and a valid config, and overwrites nothing", async () => {
    const { council, cwd, write } = await inCheckout();
    const read = (path) => readFileSync(join(cwd, ".github", path), "utf8");
    expect((await council(["init"])).stdout).toMatch(/gh secret set[\s\S]*merge[\s\S]*Comment \/council/);
    expect(loadConfig(read("council.yml"))).toEqual(loadConfig(""));
    expect(parse(read("workflows/council.yml")).jobs.council.concurrency.queue).toBe("max");
    write({ ".github/council.yml": "threads: none\n" });
    expect((await council(["init"])).stdout.match(/^Kept/gm)).toHaveLength(2);
    expect(read("council.yml")).toBe("threads: none\n");
  });

  test("doctor passes a good set-up, and says how to mend each part of a bad one", async () => {
    const { council, git, write, model } = await inCheckout();
    git("remote", "add", "origin", "git@github.com:acme/shop.git");
    await council(["init"]);
    expect(await council(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^(ok .*\n){6}$/) });

    model.models.delete("claude-opus-5-6");
    git("remote", "set-url", "origin", "https://github.com/acme/gone");
    write({
      ".github/council.yml": "treads: all\n",
      ".github/workflows/council.yml": "jobs: { a: { steps: [{ with: { anthropic-api-key: x } }] } }",
    });
    const { code, stdout } = await council(["doctor"]);
    expect([code, model.calls]).toEqual([1, []]);
    expect(stdout).toMatch(
      /Did you mean `threads`[\s\S]*claude-opus-5-6 is not available[\s\S]*cannot read acme\/gone[\s\S]*add contents: read, issues: write/,
    );
  });
});
