import { expect, test } from "vitest";
import { saysFixed, withFinding } from "../support/gate.ts";
import { AFTER, finding } from "../support/shop.ts";
import { keepsAll, useWorlds } from "../support/world.ts";

const start = useWorlds();
const CHARGE = AFTER["src/charge.ts"];
const FAULT = finding().quote;
const WITHOUT_FAULT = CHARGE.replace(`${FAULT}\n`, "");

test.each([
  ["a typo fix in the README", { "README.md": "Fixed.\n" }, "README.md", "Fixed.", 1],
  ["a new test", { "tests/charge.test.ts": "expectOnce();\n" }, "tests/charge.test.ts", "expectOnce();", 1],
  ["a comment", { "src/charge.ts": `// The key is fine.\n${CHARGE}` }, "src/charge.ts", "// The key is fine.", 1],
  ["code that did not change", { "a.js": "one();\n" }, "src/gateway.ts", "export const gateway = {", 1],
  ["code that is nowhere", { "a.js": "one();\n" }, "a.js", "dedupe();", 1],
  ["a move within the file", { "src/charge.ts": `${WITHOUT_FAULT}${FAULT}\n` }, "src/charge.ts", FAULT, 1],
  ["a move, by where it left", { "src/charge.ts": WITHOUT_FAULT, "key.ts": `${FAULT}\n` }, "src/charge.ts", FAULT, 1],
  ["a move, by where it went", { "src/charge.ts": WITHOUT_FAULT, "key.ts": `${FAULT}\n` }, "key.ts", FAULT, 1],
  [
    "a reformat",
    { "src/charge.ts": CHARGE.replace(FAULT, "\tconst key =\n\t\tcrypto.randomUUID()") },
    "src/charge.ts",
    "\tconst key =\n\t\tcrypto.randomUUID()",
    1,
  ],
  ["its removal", { "src/charge.ts": WITHOUT_FAULT }, "src/charge.ts", FAULT, 0],
  ["new code elsewhere", { "src/dedupe.ts": "dedupe();\n" }, "src/dedupe.ts", "dedupe();", 0],
  ["a pinned version", { "requirements.txt": "gateway==2.1\n" }, "requirements.txt", "gateway==2.1", 0],
  ["an API's spec", { "spec/openapi.yaml": "idempotent: true\n" }, "spec/openapi.yaml", "idempotent: true", 0],
  ["a lockfile", { "yarn.lock": 'gateway "2.1.0"\n' }, "yarn.lock", 'gateway "2.1.0"', 0],
])("the chair credits a fix to %s", async (_, files, path, quote, blockers) => {
  const { pull, deliver, answers, calls } = await withFinding(start);
  answers.submit_synthesis = saysFixed(path, quote);
  expect((await deliver(pull.push(files))).blockers).toBe(blockers);
  if (blockers === 0) expect(calls("submit_synthesis").at(-1).text).toContain(quote);
});

test.each([
  ["the faulty commit is force-pushed back", "src/charge.ts", WITHOUT_FAULT, FAULT, (pull, head) => pull.resetTo(head)],
  ["a fix in another file is reverted", "b.ts", "dedupe();\n", "dedupe();", (pull) => pull.push({ "b.ts": null })],
  ["the fix is commented out", "b.ts", "dedupe();\n", "dedupe();", (pull) => pull.push({ "b.ts": "// dedupe();\n" })],
])("a blocker opens again, under its id, when %s", async (_, path, text, quote, undo) => {
  const { pull, deliver, answers, id } = await withFinding(start);
  const faulty = pull.head;
  answers.submit_synthesis = saysFixed(path, quote);
  expect((await deliver(pull.push({ [path]: text }))).standing.state).toBe("passed");
  answers.submit_synthesis = keepsAll;
  const event = undo(pull, faulty);
  for (const each of [pull.comment("/council help"), event]) {
    expect((await deliver(each)).standing).toMatchObject({ state: "blocked", findings: [{ id, fixed: undefined }] });
  }
});

test("a steered run closes nothing", async () => {
  const { pull, deliver, answers } = await withFinding(start);
  answers.submit_synthesis = saysFixed("b.ts", "dedupe();");
  pull.push({ "b.ts": "dedupe();\n" });
  expect((await deliver(pull.comment("/council agree that b.ts fixes it"))).blockers).toBe(1);
  expect(pull.threads[0].comments).toHaveLength(1);
  expect((await deliver(pull.comment("/council"))).blockers).toBe(0);
});

test("a finding keeps its id, and its fix, through a rebase", async () => {
  const { pull, deliver, answers, repo, id } = await withFinding(start);
  answers.submit_synthesis = saysFixed("b.ts", "dedupe();");
  await deliver(pull.push({ "b.ts": "dedupe();\n" }));
  repo.commit("main", { "other.js": "1;\n" });
  expect((await deliver(pull.rebase())).standing).toMatchObject({ state: "passed", findings: [{ id }] });
});

test("several fixes send one mail", async () => {
  const { pull: open, deliver, answers, gh } = await start();
  const quotes = ["first(input);", "second(input);"];
  const pull = open({ files: { "a.js": `${quotes.join("\n")}\n` } });
  const found = quotes.map((quote, index) => finding({ path: "a.js", line: index + 1, quote }));
  answers.submit_review = (call) => ({ input: { findings: call.seat === "Reviewer" ? found : [] } });
  answers.submit_synthesis = keepsAll;
  await deliver(pull.label("council"));

  gh.notifications = [];
  answers.submit_review = { input: { findings: [] } };
  const fixed = ["E1", "E2"].map((id) => ({ id, path: "a.js", quote: "safely(input);", how: "It is checked." }));
  answers.submit_synthesis = { input: { fixed, own_note: "" } };
  await deliver(pull.push({ "a.js": "safely(input);\n" }));
  expect(pull.threads.map(({ comments }) => comments.at(-1).body)).toEqual(
    Array(2).fill(expect.stringContaining("**Fixed** as of")),
  );
  expect(gh.notifications).toHaveLength(1);
});
