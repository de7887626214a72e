import { expect, test } from "vitest";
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
  answers.submit_synthesis = {
    input: { fixed: [{ id: "E1", path: "src/charge.ts", quote: finding().quote, how: "It is fine." }] },
  };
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
  await deliver(pull.reply(pull.threads[0], "/council really?", "bob"));
  answers.submit_review = reviewerFinds(finding());
  expect([(await deliver(pull.comment("/council"))).blockers, pull.threads.length]).toEqual([0, 1]);
  expect(pull.reviews.at(-1).body).toContain("1 blocker dismissed by bob");
});

test("what the budget leaves unread is unreviewed, and each later run reads on", async () => {
  const big = Object.fromEntries(
    Array.from({ length: 90 }, (_, index) => [
      `f${index}.js`,
      `const a${index} = 1; // a long line of code\n`.repeat(350),
    ]),
  );
  const { pull, deliver } = await start({
    config: "budget: { per_run: 1.2 }",
    answers: { submit_notes: { input: { findings: [] } }, submit_review: reviewerFinds() },
  });
  const request = pull({ files: big });
  const first = await deliver(request.label("council"));
  expect(first).toMatchObject({ standing: { state: "unreviewed" }, blockers: undefined });
  expect(first.unread).toBeLessThan(90);
  expect(request.reviews[0].body).toContain(`not reviewed: ${first.unread} files not read`);
  expect((await deliver(request.comment("/council"))).unread).toBeLessThan(first.unread);
});

test("a push of nothing but an unreadable file counts it as unread", async () => {
  const { pull, deliver } = await reviewed();
  const result = await deliver(pull.push({ "old.txt": Buffer.from("caf\xe9\n", "latin1") }));
  expect(result).toMatchObject({ end: "skipped", blockers: 1, unread: 1 });
  expect(statusOf(pull)).toContain("1 file not read");
});
