import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/processes.ts";
import { AFTER, finding } from "../support/shop.ts";
import { bySeat, keepsAll, reviewerFinds, seatOf } from "../support/world.ts";
import { useCheckouts } from "./in-checkout.ts";

const inCheckout = useCheckouts();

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
  expect(stdout).toMatch(/Council: 1 blocker[\s\S]*A retry charges twice · src\/charge.ts:5[\s\S]*alert, @bob/);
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
  const { gaps, unread } = JSON.parse((await council(["--json"])).stdout);
  expect(gaps).toHaveLength(6);
  expect(unread).toContainEqual({ path: ".env.local", why: "may hold secrets" });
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

const USAGE_ERRORS = [
  [[], "There is no change to review"],
  [["--base", "nowhere"], "no commit called nowhere"],
  [["--post"], "Add --on URL"],
  [["--json", "doctor"], "has no option --json"],
  [["--jsno"], "Did you mean --json?"],
  [["--debat"], "Did you mean --debate?"],
  [["-json"], "Did you mean --json?"],
  [["—json"], "Did you mean --json?"],
  [["--failon", "blocker"], "Did you mean --fail-on?"],
  [["--strict", "blocker"], "`council` has no option --strict"],
  [["Is", "it", "safe?", "--strict=yes", "please"], "has no option --strict"],
  [["--fail-on"], "--fail-on needs a value"],
  [["--fail-on", "--json"], "--fail-on needs a value"],
  [["--fail-on", "nit"], "Type it like --fail-on blocker|concern"],
  [["--json=false"], "--json takes no value"],
  [["--json", "--format", "sarif"], "contradicts"],
  [["--committed", "--diff", "-"], "Leave out --committed"],
  [["doctr"], "Did you mean `council doctor`?"],
  [["Doctor", "--live"], "Did you mean `council doctor`?"],
  [["hudle", "Queue", "or", "cron?"], "Did you mean `council huddle`?"],
  [["review"], "Did you mean `council`?"],
  [["init", "--force"], "`council init` has no option --force"],
  [["init", "now"], 'does not take "now"'],
  [["init", "--provider", "aws"], "anthropic|bedrock|vertex|foundry"],
  [["serve", "--port", "3000"], "has no option --port"],
  [["findings"], "Add --on URL"],
  [["--diff", "src/charge.ts"], "holds no diff"],
  [["--diff", "missing.diff"], "cannot be opened"],
  [["--on", "shop"], "not the URL of a pull request"],
];

test("a usage error says what to type, and reads, spends and writes nothing", async () => {
  const { council, model, gh, git } = await inCheckout();
  for (const [args, message] of USAGE_ERRORS)
    expect(await council(args), `${args}`).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  expect([model.calls, gh.requests, git("status", "--porcelain")]).toEqual([[], [], ""]);
});

test.each([
  [["Should we pass --force here?"], "Should we pass --force here?"],
  [["server", "or", "lambda,", "at", "-5", "degrees?"], "server or lambda, at -5 degrees?"],
  [["--", "doctr"], "doctr"],
])("%j is a topic", async (args, topic) => {
  const { council, model } = await inCheckout();
  expect((await council(args)).code).toBe(0);
  expect(model.calls[0].text).toContain(`<topic>\n${topic}\n`);
});

test("--version and each subcommand's help", async () => {
  const { council } = await inCheckout();
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(await council(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  const help = async (...args) => (await council(args)).stdout;
  expect(await help("-h")).toMatch(/council doctor[\s\S]*--fail-on blocker\|concern[\s\S]*--debate/);
  expect(await help("init", "--help")).toMatch(
    /^Usage\n {2}council init .*\n\nOptions\n {2}--auto.*\n {2}--gate.*\n.*\n$/,
  );
  expect(await help("help", "huddle")).toMatch(/^(?![\s\S]*--debate)[\s\S]*--hats/);
});

test("a refused --post exits 1", async () => {
  const { pull, council, gh, model } = await inCheckout();
  const result = await council(["--on", pull().url, "--post"], { env: { GITHUB_TOKEN: gh.tokenFor("visitor") } });
  expect([result.code, result.stderr, model.calls]).toEqual([1, expect.stringContaining("write access"), []]);
});

test("a model's words are no command to a CI runner, in any format", async () => {
  const { write, council, answers } = await inCheckout();
  write(AFTER);
  const wrapped = Array.from({ length: 60 }, () => "::error::wrapped").join(" ");
  const problem = `::error::first\n\n  ::warning file=a::indented\n\nsee ##[error]x \u009b31m ${wrapped}\n\n\`\`\`\n::add-mask::y\n\`\`\``;
  answers.submit_review = reviewerFinds(finding({ problem }));
  for (const format of ["text", "json", "sarif"]) {
    const { stdout, stderr } = await council(["--format", format]);
    expect(stdout).toContain("wrapped");
    expect(stdout + stderr).not.toMatch(/^\s*::\w|##\[\w|\u009b/m);
    if (format === "json") expect(JSON.parse(stdout).findings[0].text).toContain("see ##[error]x");
  }
});

test("an unexpected error shows where in the source it came from", async () => {
  const { council, gh, pull } = await inCheckout();
  gh.intercept(() => ({ status: 200, body: { data: {} } }));
  const { code, stderr } = await council(["--on", pull().url, "--post"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/TypeError\n\s+at src\/cli\/review\.ts:\d+:\d+/)]);
});

test("a link that leads nowhere and a bad token get a fix, and no stack", async () => {
  const { council, gh } = await inCheckout();
  const told = (words) => ({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(`^council: GitHub says: ${words}.*has access there.\n$`),
  });
  expect(await council(["findings", "--on", "acme/shop#99"])).toEqual(told("Could not resolve"));
  gh.intercept(() => ({ status: 401, body: { message: "Bad credentials" } }));
  expect(await council(["--on", "acme/shop#1"])).toEqual(told("Bad credentials"));
});
