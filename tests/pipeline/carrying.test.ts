import { expect, test } from "vitest";
import { recordsIn } from "../../src/state/records.ts";
import { finding } from "../support/shop.ts";
import { keepsAll, OVERLOADED, reviewerFinds, ruling, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();

async function reviewed(found = finding()) {
  const world = await start({ answers: { submit_review: reviewerFinds(found), submit_synthesis: keepsAll } });
  const pull = world.pull();
  await world.deliver(pull.label("council"));
  world.answers.submit_review = reviewerFinds();
  return { ...world, pull };
}

test.each([
  ["a typo fix in the docs", "README.md", 1],
  ["a file that did not change", "src/gateway.ts", 1],
  ["new code elsewhere", "src/dedupe.ts", 0],
])("a chair that credits a fix to %s (%s) leaves %i blockers", async (_, path, blockers) => {
  const { pull, deliver, answers } = await reviewed();
  answers.submit_synthesis = { input: { fixed: [{ id: "E1", path, how: "It is fine now." }] } };
  expect((await deliver(pull.push({ "README.md": "Fixed.\n", "src/dedupe.ts": "dedupe();\n" }))).blockers).toBe(
    blockers,
  );
});

test("an edit that is only moved is read again, and one that a merge of the base shifts is not", async () => {
  const file = (...lines) => ({ "a.js": `${lines.join("\n")}\n` });
  const { pull, deliver, repo, calls } = await start({ files: file("first();", "open();", "write();", "close();") });
  const request = pull({ files: file("first();", "open();", "guard();", "write();", "close();") });
  await deliver(request.label("council"));
  repo.commit("main", file("zeroth();", "first();", "open();", "write();", "close();"));
  await deliver(request.mergeBase());
  expect(calls("submit_synthesis")).toHaveLength(1);
  await deliver(request.push(file("zeroth();", "first();", "open();", "write();", "guard();", "close();")));
  expect(calls("submit_review").at(-1).text).toContain("4   write();\n5 + guard();");
});

test("a finding is followed through a rename, and a wider quote of it is not posted again when the chair fails", async () => {
  const code = "prepare();\ncharge(randomKey());\n";
  const { pull, deliver, answers, calls } = await start({
    answers: {
      submit_review: reviewerFinds(finding({ path: "a.js", quote: "charge(randomKey());" })),
      submit_synthesis: keepsAll,
    },
  });
  const request = pull({ files: { "a.js": code } });
  await deliver(request.label("council"));
  answers.submit_review = reviewerFinds(finding({ path: "b.js", quote: code }));
  answers.submit_synthesis = OVERLOADED;
  const { blockers, report } = await deliver(request.push({ "a.js": null, "b.js": code }));
  expect(calls("submit_synthesis")[1].prompt).toMatch(/<earlier_finding id="E1" path="b.js"[\s\S]*now at line 2/);
  expect([blockers, request.threads.length, report.outcome.dissent.at(-1).fate]).toEqual([1, 1, "not posted again"]);
});

test("a dismissed finding does not hide one with the same quote elsewhere", async () => {
  const at = (line) => reviewerFinds(finding({ path: "a.js", line, quote: "run(input);" }));
  const { pull, deliver, answers } = await start({ answers: { submit_review: at(1), submit_synthesis: keepsAll } });
  const request = pull({ files: { "a.js": "run(input);\nother();\nrun(input);\n" } });
  await deliver(request.comment("/council"));
  request.resolve(request.threads[0], "bob");
  answers.submit_review = at(3);
  expect([(await deliver(request.comment("/council"))).blockers, request.threads.map(({ line }) => line)]).toEqual([
    1,
    [1, 3],
  ]);
});

test("a second look at the same commit fixes nothing", async () => {
  const { pull, deliver, answers } = await reviewed();
  answers.submit_synthesis = { input: { fixed: [{ id: "E1", path: "src/charge.ts", how: "It is fine." }] } };
  expect((await deliver(pull.comment("/council"))).blockers).toBe(1);
});

test("an open concern that proves to be a blocker counts as one, without a second thread", async () => {
  const { pull, deliver, answers } = await reviewed(finding({ severity: "concern" }));
  answers.submit_review = reviewerFinds(finding());
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1" })] } };
  expect([(await deliver(pull.comment("/council"))).blockers, pull.threads.length]).toEqual([1, 1]);
});

test("a finding that its seat withdrew is not raised again", async () => {
  const { pull, deliver, answers } = await reviewed();
  answers.submit_reply = { input: { stand: "concedes" } };
  await deliver(pull.reply(pull.threads[0], "/council really?"));
  answers.submit_review = reviewerFinds(finding());
  expect([(await deliver(pull.comment("/council"))).blockers, pull.threads.length]).toEqual([0, 1]);
  expect(pull.reviews.at(-1).body).toContain("dismissed by Reviewer, who conceded");
});

test("files that the budget left unread stay in the headline after a push, until a command reads them", async () => {
  const big = Object.fromEntries(
    Array.from({ length: 90 }, (_, index) => [
      `f${index}.js`,
      `const a${index} = 1; // a long line of code\n`.repeat(350),
    ]),
  );
  const { pull, deliver, model } = await start({
    config: "budget: { per_run: 0.45 }",
    answers: { submit_notes: { input: { findings: [] } }, submit_review: reviewerFinds() },
  });
  const request = pull({ files: big });
  const { unread } = await deliver(request.label("council"));
  expect(unread).toBeGreaterThan(1);
  const calls = model.calls.length;
  expect((await deliver(request.push({ "typo.md": "Fixed.\n" }))).unread).toBe(unread);
  expect([model.calls.length - calls, statusOf(request)]).toEqual([
    4,
    expect.stringContaining(`${unread} files not read`),
  ]);
  expect((await deliver(request.comment("/council"))).unread).toBeLessThan(unread);
});

test("a record in the first format opens whole", () => {
  const body =
    "<!-- council:1 abc 1/1 TY9BagMxDEXv8tee1JkuArpBt6WrhhAcWc2ISexBdgJlmLP0Fr1ALlY8i1DQQvz_kd6fYTLlojXbNwiBr_JShjzB_TPeIgjvxy0c6mASImjnoE0NJ16jnC2CZtgtPdVrjgIC51tivcAhVBB63-86v-18_-E9rbPx3n_CgSXVAnp1kNSO38Wicm1v86QMQttHXc0RDlFLkVRB-4PDl6ao6VxA-_kJ1zXoIncxra3g6ZJ5FIPDFOoAwtkev48f2dSC5bAsfw -->";
  const [stored] = recordsIn({ repository: { id: "R_1", name: "acme/renamed" }, number: 7 }, [{ body, ours: true }]);
  expect(stored.record).toEqual({
    run: "abc",
    mode: "council",
    at: "2027-01-02T00:00:00.000Z",
    cents: 3,
    end: "verdict",
    topic: "t",
    kind: "k",
    dissent: [],
    findings: [{ id: "abc-1", severity: "blocker", path: "größe.ts" }],
  });
});

test("a push of nothing but an unreadable file counts it as unread", async () => {
  const { pull, deliver } = await reviewed();
  const result = await deliver(pull.push({ "old.txt": Buffer.from("caf\xe9\n", "latin1") }));
  expect(result).toMatchObject({ end: "skipped", blockers: 1, unread: 1 });
  expect(statusOf(pull)).toContain("1 file not read");
});
