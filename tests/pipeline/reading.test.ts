import { expect, test } from "vitest";
import { PNG } from "../support/changes.ts";
import { AFTER, BEFORE, finding, numberedLines } from "../support/shop.ts";
import { answersOn, bySeat, keepsAll, OVERLOADED, reviewerFinds, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const none = { input: { findings: [] } };

async function read(base, pull, options = {}) {
  const world = await start({ files: base, ...options });
  const request = world.pull(pull);
  options.before?.(request, world);
  const result = await world.deliver(request.comment(options.command ?? "/council"));
  return {
    ...world,
    pull: request,
    result,
    text: world.calls("submit_review")[0]?.text,
    body: request.reviews[0]?.body,
  };
}

const manyFiles = (count, lines, folder = "src") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${folder}/f${index}.js`, numberedLines(lines, `v${index}_`)]),
  );

test("350 files are paged through and all read", async () => {
  const { text, body } = await read({}, { files: manyFiles(350, 1) });
  expect(text.match(/<file path=/g)).toHaveLength(350);
  expect(body).toContain("read all 350 files");
});

test("a long discussion has its own cap, with writers first", async () => {
  const before = (pull) => {
    pull.comment("The maintainer's warning.", "bob");
    for (let index = 0; index < 120; index++) pull.comment(`Chatter ${index} ${"blah ".repeat(600)}`, "visitor");
  };
  const { text } = await read({}, {}, { before, command: "/council is the retry safe?" });
  expect(text.length).toBeLessThan(45_000);
  for (const needed of [
    "The maintainer's warning.",
    "Chatter 119",
    "more comments did not fit",
    "5 +     const key",
    "<topic>\nis the retry safe?",
  ])
    expect(text).toContain(needed);
});

test("what cannot be read is listed, and the rest is reviewed", async () => {
  const files = {
    ...AFTER,
    "logo.png": PNG,
    "old.txt": Buffer.from("caf\xe9 au lait\n", "latin1"),
    vendor: { submodule: "a".repeat(40) },
    "huge.js": numberedLines(25_000),
    "dist/app.js": "bundle\n",
  };
  const { body, text } = await read({ "dist/app.js": "old bundle\n" }, { files });
  for (const line of [
    "`logo.png`: media",
    "`old.txt`: not UTF-8",
    "`vendor`: a submodule",
    "`huge.js`: too large for a diff",
    "`dist/app.js`: generated",
  ])
    expect(body).toContain(line);
  expect(body).toContain("3 files not read");
  expect(text.match(/<file path="[^"]+"/g)).toEqual(['<file path="src/charge.ts"']);
});

test("one very long line does not keep the rest of its file from review", async () => {
  const { text, body } = await read({}, { files: { "a.js": `const blob = "${"A".repeat(90_000)}";\nsteal();\n` } });
  expect(text).toMatch(/A… \[shortened\]\n2 \+ steal/);
  expect(body).toContain("`a.js`: a changed line is over 5000 characters");
});

test("a rename and a deletion are shown as such, and removed lines get a thread without a suggestion", async () => {
  const files = { "src/gateway.ts": null, "lib/gateway.ts": BEFORE["src/gateway.ts"], "src/charge.ts": null };
  const removed = finding({ line: 4, quote: BEFORE["src/charge.ts"].split("\n")[3], replacement: "  keep();" });
  const { text, pull } = await read({}, { files }, { answers: { submit_review: reviewerFinds(removed) } });
  expect(text).toContain('<file path="lib/gateway.ts" status="renamed" from="src/gateway.ts">');
  expect(text).toContain('<file path="src/charge.ts" status="removed">');
  expect(pull.threads[0]).toMatchObject({ side: "LEFT", line: 4 });
  expect(pull.threads[0].comments[0].body).not.toContain("```suggestion");
});

test.each(["docs/größe #1.md", "app/[id].tsx", "constructor"])(
  "the path %s works, with CRLF, on an odd branch of a deleted fork",
  async (path) => {
    const text = (third) => `first line\r\nsecond line\r\n${third}\r\n`;
    const answers = { submit_review: reviewerFinds(finding({ path, line: 1, quote: "changed line" })) };
    const before = (pull) => pull.comment("From nobody.", null);
    const seen = await read(
      { [path]: text("third line") },
      { files: { [path]: text("changed line") }, branch: "修正/a+b", fork: "deleted", body: null },
      { answers, before },
    );
    expect(seen.text).toContain("2   second line\n3 - third line\n3 + changed line\n</file>");
    expect(seen.pull.threads).toMatchObject([{ path, line: 3 }]);
  },
);

test("the packet has the whole function, failing checks, and the guidelines and instructions that apply", async () => {
  const source = (value) =>
    `${numberedLines(30, "far")}function total() {\n${numberedLines(60).replace(/^/gm, "  ")}return ${value};\n}\n`;
  const base = {
    "pay/total.js": source(1),
    "AGENTS.md": "Root rule.",
    "pay/CLAUDE.md": "Nested rule.",
    "web/AGENTS.md": "Other rule.",
    ".github/copilot-instructions.md": "Copilot rule.",
    ".gitattributes": "*.gen.js linguist-generated\ndist/** -linguist-generated\n",
  };
  const config =
    'ignore: docs/\nlanguage: Dutch\ninstructions:\n  "pay/**": Amounts are cents.\n  "web/**": Not this.\n';
  const files = {
    "pay/total.js": source(2),
    "a.gen.js": "1\n",
    "dist/kept.js": "1\n",
    "docs/a.md": "1\n",
    "b.js": "// @generated\nsteal();\n",
  };
  const before = (pull, { repo }) =>
    (repo.checks[pull.head] = [
      { name: "unit", conclusion: "failure", title: "2 failed" },
      { name: "lint", conclusion: "success" },
    ]);
  const { text, body } = await read(base, { files }, { config, before });
  for (const there of [
    "31   function total() {",
    "Root rule.",
    "Nested rule.",
    "Copilot rule.",
    "Amounts are cents.",
    "unit: 2 failed",
    "Write in Dutch",
    '<file path="dist/kept.js"',
    "steal();",
  ])
    expect(text).toContain(there);
  for (const absent of ["far30", "Other rule.", "Not this.", "lint"]) expect(text).not.toContain(absent);
  expect(body).toMatch(/`a.gen.js`: generated[\s\S]*`docs\/a.md`: ignored by config/);
});

test("a push while the files are listed makes the run read the new commit", async () => {
  const before = (pull, { gh }) => {
    const remove = gh.intercept(({ path }) => {
      if (!path.endsWith("/files")) return;
      remove();
      pull.forcePush({ "src/new.ts": "fresh();\n" });
    });
  };
  const { text, pull } = await read({}, { files: manyFiles(300, 1) }, { before });
  expect(text).toContain("1 + fresh();");
  expect(pull.reviews[0].commit).toBe(pull.head);
});

test("a large change is read whole, once by each seat, and findings are carried to the chair", async () => {
  const found = finding({ path: "src/f7.js", line: 3, quote: "const v7_3 = 3;" });
  const notes = (call) => ({
    input: {
      notes: `Note of ${seatOf(call)}.`,
      findings: seatOf(call) === "Reviewer" && call.text.includes("const v7_3 ") ? [found] : [],
    },
  });
  const { calls, pull, body } = await read(
    {},
    { files: manyFiles(30, 400) },
    { answers: { submit_notes: notes, submit_review: none, submit_synthesis: keepsAll } },
  );
  for (const { text, seat } of calls("submit_review")) {
    const shown = calls("submit_notes")
      .filter((call) => seatOf(call) === seat)
      .flatMap((call) => call.text.match(/^\d+ \+ const/gm));
    expect(shown).toHaveLength(30 * 400);
    expect(new Set(text.match(/Note of [\w ]+/g))).toEqual(new Set([`Note of ${seat}`]));
    expect(text).not.toContain("<file path");
  }
  expect(pull.threads).toMatchObject([{ path: "src/f7.js", line: 3 }]);
  expect(body).toContain("read all 30 files");
});

test("when the budget cannot cover a change, risky files go first and the rest are named", async () => {
  const files = { ...manyFiles(40, 400, "docs"), "z/auth.js": "check();\n" };
  const { body, calls, result } = await read({}, { files }, { config: "budget: { per_run: 0.75 }" });
  expect(calls("submit_notes")[0].text).toContain('<file path="z/auth.js"');
  expect(body).toMatch(/\d+ files not read[\s\S]*`docs\/f9.js`: beyond the budget/);
  expect(result.report.minutes.cents).toBeLessThan(75);
  expect(calls("submit_synthesis")).toHaveLength(1);
});

test("a part on which nobody answered is named as unread", async () => {
  const notes = ({ prompt }) => (prompt.includes("part 2 of") ? OVERLOADED : none);
  const { body } = await read({}, { files: manyFiles(20, 400) }, { answers: { submit_notes: notes } });
  expect(body).toContain("too few seats answered");
});

test("past GitHub's 3,000 files, it refuses before reading any", async () => {
  const { pull, gh, model } = await read({}, { files: manyFiles(3001, 1) });
  expect(answersOn(pull)[0]).toContain("it has 3001 files");
  expect([model.calls, gh.requests.filter(({ path }) => path.endsWith("/files"))]).toEqual([[], []]);
});

const looking = (...tools) => ({
  submit_review: bySeat({
    Reviewer: (call) =>
      call.turn ? none : { tools: tools.map(([name, input]) => ({ name, input: { at: "head", path: "", ...input } })) },
  }),
});
const resultsOf = ({ calls }) =>
  calls("submit_review")
    .at(-1)
    .body.messages.at(-1)
    .content.filter(({ type }) => type === "tool_result")
    .map(({ content }) => content);

test("tools read, search, list and show history, at the head and at the base, from one download each", async () => {
  const answers = looking(
    ["read_file", { path: "./src/charge.ts", from_line: 4, at: "base" }],
    ["search", { pattern: "Idempotency-\\w+" }],
    ["search", { pattern: "nothing to", at: "base" }],
    ["list_files", { path: "src/" }],
    ["file_history", { path: "src/gateway.ts" }],
  );
  const world = await read(
    {},
    {},
    { answers, before: (_, { repo }) => repo.commit("main", { "src/charge.ts": "moved on\n" }) },
  );
  expect(resultsOf(world)).toEqual([
    expect.stringMatching(/^4 {5}if \(order.total <= 0\)/),
    expect.stringMatching(/^src\/gateway.ts:2: charge:/),
    expect.stringMatching(/^src\/charge.ts:4:/),
    "src/charge.ts\nsrc/gateway.ts\n",
    expect.stringContaining("Initial commit"),
  ]);
  expect(world.gh.requests.filter(({ operation }) => operation === "repos/download-tarball-archive")).toHaveLength(2);
  expect(world.body).not.toContain("Could not look");
});

test("refused calls are listed, and a repository too large for a snapshot can still be read", async () => {
  const answers = looking(
    ["read_file", { path: "src/gateway.ts", from_line: 1 }],
    ["read_file", { path: "../../etc/x", from_line: 1 }],
    ["search", { pattern: "a" }],
    ["search", { pattern: "(?=a)" }],
    ["read_file", { path: "src", from_line: 1 }],
  );
  const world = await read({}, {}, { answers, before: (_, { repo }) => (repo.diskUsage = 9_000_000) });
  expect(resultsOf(world)[0]).toContain("1   export const gateway");
  expect(world.body).toMatch(
    /Could not look: 4 tool calls[\s\S]*outside the repository[\s\S]*too large to search[\s\S]*Not a valid RE2[\s\S]*not a file/,
  );
});

test("a download that hangs holds up nothing", async () => {
  const before = (_, { gh }) =>
    gh.intercept(({ path }) => (path.includes("/tarball/") ? new Promise(() => {}) : undefined));
  expect((await read({}, {}, { before })).result.end).toBe("verdict");
});

test("a seat that never stops looking is cut off and dropped", async () => {
  const forever = { tools: [{ name: "list_files", input: { path: "", at: "head" } }] };
  const { calls, body } = await read({}, {}, { answers: { submit_review: bySeat({ Reviewer: forever }) } });
  expect(calls("submit_review").filter((call) => seatOf(call) === "Reviewer")).toHaveLength(6);
  expect(body).toMatch(/Reviewer dropped[\s\S]*limit on tool calls/);
});
