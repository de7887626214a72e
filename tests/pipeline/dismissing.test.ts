import { expect, test } from "vitest";
import { finds, gateOf, withFinding } from "../support/gate.ts";
import { AFTER, finding } from "../support/shop.ts";
import { answersOn, reviewerFinds, ruling, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const GATE = "gate: blocker\n";

test.each([
  ["with a thread", ""],
  ["with no thread", "threads: none"],
])("a writer dismisses a finding %s by its id, and the gate follows at once", async (_, config) => {
  const { pull, deliver, id, model } = await withFinding(start, { config: GATE + config });
  expect([gateOf(pull).state, pull.threads[0]?.comments[0].body ?? pull.reviews[0].body]).toEqual([
    "failure",
    expect.stringContaining(config ? id : `/council --dismiss ${id}`),
  ]);
  const event = pull.comment(`/council —dismiss \`${id.toUpperCase()}\`: the gateway dedupes\r\n`, "bob");
  await deliver(event);
  expect(await deliver(event)).toMatchObject({ end: "skipped", blockers: 0 });
  expect(gateOf(pull)).toMatchObject({ state: "success", description: "1 blocker dismissed by bob" });
  expect(statusOf(pull)).toContain("1 blocker dismissed by bob");
  expect([answersOn(pull).length, model.calls.length]).toEqual([1, 4]);

  const { standing } = await deliver(pull.push({ "a.js": "one();\n" }));
  expect(standing.findings[0].dismissal).toMatchObject({ by: "bob", why: "the gateway dedupes" });
});

test("inside its thread no id is needed, and elsewhere an unknown one lists the open ones", async () => {
  const { pull, deliver, id } = await withFinding(start);
  expect(await deliver(pull.comment("/council --dismiss ffff", "bob"))).toMatchObject({
    refused: true,
    blockers: 1,
    notice: expect.stringContaining(id),
  });
  expect((await deliver(pull.reply(pull.threads[0], "/council --dismiss dead code", "bob"))).blockers).toBe(0);
});

const thumbsDown = (pull, by) => pull.threads[0].comments[0].reactions.push({ content: "-1", user: by });
const WAYS = {
  command: ({ pull, deliver, id }, by) => deliver(pull.comment(`/council --dismiss ${id}`, by)),
  resolve: ({ pull }, by) => pull.resolve(pull.threads[0], by),
  "thumbs down": ({ pull }, by) => thumbsDown(pull, by),
  concession({ pull, deliver, answers }, by) {
    answers.submit_reply = { input: { stand: "concedes" } };
    return deliver(pull.reply(pull.threads[0], "/council really?", by));
  },
};

test.each(Object.keys(WAYS))("a %s clears the gate only from another writer, or an admin", async (way) => {
  const gateAfter = async (by, permissions = {}) => {
    const world = await withFinding(start, { config: `${GATE}permission: read` });
    const { pull, deliver, repo } = world;
    Object.assign(repo.permissions, permissions);
    await WAYS[way](world, by);
    await deliver(pull.ready());
    return gateOf(pull);
  };
  expect((await gateAfter("visitor")).state).toBe("failure");
  expect(await gateAfter("alice")).toMatchObject({
    state: "failure",
    description: "1 blocker dismissed by the author",
  });
  expect((await gateAfter("alice", { alice: "admin" })).state).toBe("success");
  expect((await gateAfter("bob")).state).toBe("success");
});

test("a concession is the author's if they argued for it, whoever then asks", async () => {
  const world = await withFinding(start);
  world.pull.reply(world.pull.threads[0], "The gateway dedupes.", "alice");
  expect((await WAYS.concession(world, "bob")).blockers).toBe(1);
});

test("a nit that the author dismissed can still be graded a concern", async () => {
  const { pull, deliver, answers, id } = await withFinding(start, {
    config: "gate: concern",
    found: finding({ severity: "nit" }),
  });
  await deliver(pull.comment(`/council --dismiss ${id}`));
  answers.submit_review = reviewerFinds(finding({ severity: "concern" }));
  answers.submit_synthesis = {
    input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1", severity: "concern" })] },
  };
  expect((await deliver(pull.comment("/council"))).standing.state).toBe("blocked");
});

test("dismissing one blocker leaves another on the same line", async () => {
  const { pull, deliver, answers, id } = await withFinding(start);
  answers.submit_review = reviewerFinds(finding({ title: "The key is not logged" }));
  await deliver(pull.comment("/council"));
  expect((await deliver(pull.comment(`/council --dismiss ${id}`, "bob"))).blockers).toBe(1);
});

test("the headline counts the blockers that the author resolved, and reopening a thread reopens its finding", async () => {
  const { pull, deliver } = await withFinding(start);
  pull.resolve(pull.threads[0], "alice");
  expect((await deliver(pull.comment("/council"))).blockers).toBe(1);
  expect(pull.reviews.at(-1).body).toContain("## Council: 1 blocker dismissed by the author");
  pull.resolve(pull.threads[0], "bob");
  expect((await deliver(pull.comment("/council"))).blockers).toBe(0);
  pull.threads[0].resolvedBy = undefined;
  expect((await deliver(pull.comment("/council help"))).blockers).toBe(1);
});

test("a dismissed concern that is later graded a blocker is a new finding", async () => {
  const { pull, deliver, answers, id } = await withFinding(start, { found: finding({ severity: "concern" }) });
  await deliver(pull.comment(`/council --dismiss ${id}`, "bob"));
  answers.submit_review = reviewerFinds(finding());
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1" })] } };
  const { blockers, standing } = await deliver(pull.comment("/council"));
  expect([blockers, new Set(standing.findings.map((each) => each.id)).size]).toEqual([1, 2]);
});

test.each([
  ["dismissed before", () => []],
  ["a duplicate of what was dismissed before", (pull) => [pull.comment("/council")]],
])("a seat's blocker blocks, though the chair calls it a concern and %s", async (_, before) => {
  const concern = finding({ severity: "concern" });
  const { pull: first, deliver, answers, id, repo } = await withFinding(start, { found: concern });
  await deliver(first.comment(`/council --dismiss ${id} The gateway dedupes each retry.`, "bob"));
  answers.submit_synthesis = ({ text }) => {
    const asBefore = { ruling: "dismissed before", same_as: /dismissal-\w+/.exec(text)[0] };
    const as = text.includes("<earlier_finding id") ? { ruling: "duplicate", same_as: "E1" } : asBefore;
    return { input: { rulings: [ruling("F1", { ...as, severity: "concern" })] } };
  };
  const pull = repo.pull({ files: AFTER });
  answers.submit_review = reviewerFinds(concern);
  for (const event of before(pull)) expect((await deliver(event)).report.findings[0].folded).toBe("dismissed before");
  answers.submit_review = reviewerFinds(finding());
  expect((await deliver(pull.comment("/council"))).blockers).toBe(1);
});

async function withUnreadFile() {
  const world = await start({ config: GATE, answers: finds() });
  const pull = world.pull({ files: { "a.js": "one();\n", "old.txt": Buffer.from("caf\xe9\n", "latin1") } });
  await world.deliver(pull.comment("/council"));
  expect(gateOf(pull).state).toBe("error");
  return { ...world, pull };
}

test("another writer can accept what is unread, for that commit and no later one", async () => {
  const { pull, deliver } = await withUnreadFile();
  for (const by of ["visitor", "alice"])
    expect((await deliver(pull.comment("/council --dismiss unread", by))).standing.state).toBe("unreviewed");
  expect((await deliver(pull.comment("/council --dismiss unread", "bob"))).blockers).toBe(0);
  expect(gateOf(pull)).toMatchObject({ state: "success", description: "Accepted unreviewed by bob" });
  await deliver(pull.push({ "b.js": "two();\n" }));
  expect(gateOf(pull).state).toBe("pending");
});

test.each([true, false])(
  "a push that races the acceptance is not accepted (its event came first: %s)",
  async (first) => {
    const { pull, deliver } = await withUnreadFile();
    const accept = pull.comment("/council --dismiss unread", "bob");
    const push = pull.push({ "b.js": "sneaked();\n" });
    if (first) await deliver(push);
    expect(await deliver(accept)).toMatchObject({ refused: true, standing: { state: "unreviewed" } });
    expect((await deliver(pull.comment("/council --dismiss unread", "bob"))).standing.state).toBe("passed");
  },
);

test("accepting what is unread dismisses no blocker", async () => {
  const { pull, deliver } = await withFinding(start, { config: "auto_reviews: 1" });
  await deliver(pull.push({ "b.js": "two();\n" }));
  expect((await deliver(pull.comment("/council --dismiss unread", "bob"))).standing).toMatchObject({
    state: "blocked",
    acceptedBy: "bob",
  });
});
