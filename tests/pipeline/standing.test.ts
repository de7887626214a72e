import { expect, test } from "vitest";
import { digest } from "../../src/common/digest.ts";
import { Cancelled } from "../../src/common/failure.ts";
import { finds, withFinding } from "../support/gate.ts";
import { AFTER, finding, numberedLines } from "../support/shop.ts";
import {
  answersOn,
  bySeat,
  isStatus,
  OVERLOADED,
  reviewerFinds,
  ruling,
  statusOf,
  useWorlds,
} from "../support/world.ts";

const start = useWorlds();
const UNREVIEWED = { standing: { state: "unreviewed" }, blockers: undefined };
const PASSED = { standing: { state: "passed" }, blockers: 0 };

async function clean({ pull: pullOptions = {}, ...options } = {}) {
  const world = await start({ answers: finds(), ...options });
  return { ...world, pull: world.pull(pullOptions) };
}

test("help, an outsider's command and a labelled draft leave a change unreviewed", async () => {
  const { pull, deliver, model } = await clean({ pull: { draft: true } });
  for (const event of [pull.comment("/council help"), pull.comment("/council", "visitor"), pull.label("council")])
    expect(await deliver(event)).toMatchObject(UNREVIEWED);
  expect(model.calls).toEqual([]);
  expect(await deliver(pull.ready())).toMatchObject(PASSED);
  expect(await deliver(pull.comment("/council help"))).toMatchObject(PASSED);
});

test("a push after the pause is unreviewed, and a clean rebase neither calls a model nor counts towards it", async () => {
  const { pull, deliver, repo, model } = await clean({ config: "auto_reviews: 2" });
  await deliver(pull.label("council"));
  repo.commit("main", { "other.js": "1;\n" });
  expect(await deliver(pull.rebase())).toMatchObject(PASSED);
  expect(model.calls).toHaveLength(4);
  expect(await deliver(pull.push({ "a.js": "one();\n" }))).toMatchObject(PASSED);
  expect(await deliver(pull.push({ "a.js": "two();\n" }))).toMatchObject({ ...UNREVIEWED, unread: 1 });
  expect(statusOf(pull)).toContain(`not reviewed: 1 file not read at \`${pull.head.slice(0, 7)}\``);
});

test.each([
  ["the job is run again", (_, event) => event],
  ["the label is added again", (pull) => pull.label("council")],
])("after a label's run fails, it reviews when %s", async (_, again) => {
  const { pull, deliver, answers } = await clean();
  answers.submit_review = OVERLOADED;
  const event = pull.label("council");
  expect(await deliver(event)).toMatchObject({ ...UNREVIEWED, end: "failed" });
  answers.submit_review = reviewerFinds();
  expect(await deliver(again(pull, event))).toMatchObject({ ...PASSED, end: "verdict" });
});

test("a new base has the code that it adds reviewed", async () => {
  const { pull: open, deliver, repo, calls } = await start({ answers: finds() });
  repo.commit("stack", { "below.js": "unreviewed();\n" });
  const pull = open({ base: "stack" });
  await deliver(pull.comment("/council"));
  expect(await deliver(pull.changeBase("main"))).toMatchObject(UNREVIEWED);
  expect(await deliver(pull.comment("/council"))).toMatchObject(PASSED);
  expect(calls("submit_review").at(-1).text).toContain("+ unreviewed();");
});

async function stacked(found) {
  const world = await start({ config: "auto: true", answers: finds(found) });
  world.repo.commit("stack", { "below.js": "steal(cookies);\n" });
  return { ...world, pull: world.pull({ base: "stack" }) };
}
const BELOW = { path: "below.js", line: 1, quote: "steal(cookies);" };

test("a blocker that was there before blocks once a new base makes its code part of the change", async () => {
  const { pull, deliver, answers } = await stacked(finding(BELOW));
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "there before" })] } };
  expect(await deliver(pull.opened())).toMatchObject(PASSED);
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1" })] } };
  expect((await deliver(pull.changeBase("main"))).blockers).toBe(1);
});

test("so does one in a file that the change had already edited", async () => {
  const { pull, deliver, answers } = await stacked(finding(BELOW));
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "there before" })] } };
  expect(await deliver(pull.push({ "below.js": "steal(cookies);\nlog();\n" }))).toMatchObject(PASSED);
  answers.submit_synthesis = { input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1" })] } };
  expect((await deliver(pull.changeBase("main"))).blockers).toBe(1);
});

test("renaming a blocker's file and then changing the base does not fold it", async () => {
  const { pull, deliver, answers } = await stacked(finding({ ...BELOW, path: "a.js" }));
  await deliver(pull.push({ "a.js": "steal(cookies);\n" }));
  answers.submit_review = reviewerFinds();
  await deliver(pull.push({ "a.js": null, "b.js": "steal(cookies);\n" }));
  expect((await deliver(pull.changeBase("main"))).blockers).toBe(1);
});

test("a blocker on a file that only the wrong base put in the change blocks only against that base", async () => {
  const { pull, deliver, answers } = await stacked(finding(BELOW));
  expect((await deliver(pull.changeBase("main"))).blockers).toBe(1);
  answers.submit_review = reviewerFinds();
  expect(await deliver(pull.changeBase("stack"))).toMatchObject(PASSED);
  expect((await deliver(pull.changeBase("main"))).blockers).toBe(1);
});

test("with the chair down, a seat's word does not make a blocker on new code an old one", async () => {
  const { pull, deliver, answers } = await clean();
  Object.assign(answers, {
    submit_review: reviewerFinds(finding({ there_before: true })),
    submit_synthesis: OVERLOADED,
  });
  expect((await deliver(pull.comment("/council"))).blockers).toBe(1);
});

test("auto reviews a new base after there was nothing to review, and again after the status comment is deleted", async () => {
  const { pull: open, deliver, repo } = await start({ config: "auto: true", answers: finds() });
  repo.commit("stack", { "below.js": "one();\n" });
  const pull = open({ base: "stack", files: { "yarn.lock": "left-pad@1\n" } });
  await deliver(pull.comment("/council"));
  expect(await deliver(pull.changeBase("main"))).toMatchObject({ ...PASSED, end: "verdict" });
  pull.deleteComment(pull.comments.find(isStatus));
  expect(await deliver(pull.ready())).toMatchObject({ ...PASSED, end: "verdict" });
});

test("a config with a mistake passes nothing", async () => {
  const { pull, deliver, repo } = await clean();
  await deliver(pull.comment("/council"));
  repo.commit("main", { ".github/council.yml": "gate: concern\nthread: none\n" });
  expect((await deliver(pull.comment("/council help"))).standing).toBeUndefined();
});

test("taking a file's edits back needs a review of what is left", async () => {
  const { pull, deliver } = await clean({ pull: { files: { ...AFTER, "guard.js": "guard();\n" } } });
  await deliver(pull.comment("/council"));
  expect(await deliver(pull.push({ "guard.js": null }))).toMatchObject(UNREVIEWED);
});

test("blockers that seats raised before a cancel are posted and counted", async () => {
  const { pull, deliver, answers } = await clean();
  const stop = new AbortController();
  answers.submit_review = reviewerFinds(finding());
  answers.submit_synthesis = () => {
    stop.abort(new Cancelled("The run was cancelled."));
    return { stall: true };
  };
  expect(await deliver(pull.comment("/council"), { signal: stop.signal })).toMatchObject({ blockers: 1 });
  expect(answersOn(pull)[0]).toMatch(/cancelled · 1 blocker[\s\S]*A retry charges twice/);
  expect((await deliver(pull.comment("/council help"))).blockers).toBe(1);
});

test.each([
  [["Skeptic", "Pragmatist"], UNREVIEWED],
  [["Skeptic"], PASSED],
])("with the chair and %j down, most seats must have answered", async (down, expected) => {
  const { pull, deliver, answers } = await clean();
  const failing = Object.fromEntries(down.map((seat) => [seat, OVERLOADED]));
  answers.submit_review = bySeat({ ...failing, rest: { input: { findings: [] } } });
  answers.submit_synthesis = OVERLOADED;
  expect(await deliver(pull.comment("/council --seats reviewer,skeptic,pragmatist"))).toMatchObject(expected);
  expect(pull.reviews[0].body.includes("no findings")).toBe(expected === PASSED);
});

test.each([
  ["/council only the typos, please", "", UNREVIEWED],
  ["/council --seats pragmatist,cost-cutter,operator", "", UNREVIEWED],
  ["/council --effort quick", "", UNREVIEWED],
  ["/council --effort standard", "effort: thorough", UNREVIEWED],
  ["/council --seats reviewer,skeptic,operator", "seats: [reviewer, Security Hawk]", UNREVIEWED],
  ["/council --deep operator", "seats: [reviewer, skeptic]", UNREVIEWED],
  ["/6hats --hats black", "", UNREVIEWED],
  ["/council --effort quick", "effort: quick", PASSED],
  ["/council --effort thorough --debate", "", PASSED],
  ["/council --seats security,reviewer,operator", "seats: [reviewer, Security Hawk]", PASSED],
])("%s with the config %j passes only if nobody steered it", async (command, config, expected) => {
  const { pull, deliver } = await clean({ config });
  expect(await deliver(pull.comment(command))).toMatchObject(expected);
});

test("a label's own command passes a change, and a steered run can still block it", async () => {
  const { pull, deliver, answers } = await clean({ config: "labels: { safe: '/council --seats security,operator' }" });
  expect(await deliver(pull.label("safe"))).toMatchObject(PASSED);
  answers.submit_review = reviewerFinds(finding());
  expect(await deliver(pull.comment("/council --seats reviewer,operator"))).toMatchObject({ blockers: 1 });
});

test.each(["comment", "label"])("a lockfile alone passes on a %s, named, with no model call", async (way) => {
  const { pull, deliver, model } = await clean({ pull: { files: { "yarn.lock": "left-pad@1\n" } } });
  expect(await deliver(way === "label" ? pull.label("council") : pull.comment("/council"))).toMatchObject(PASSED);
  expect(model.calls).toEqual([]);
  expect(answersOn(pull)[0] ?? statusOf(pull)).toMatch(/nothing to review[\s\S]*yarn\.lock/);
  expect(JSON.stringify(pull.comments)).not.toContain("say ship");
});

test("a push on which all say rethink is posted, with no finding on a line", async () => {
  const { pull, deliver, answers } = await clean();
  await deliver(pull.label("council"));
  answers.submit_review = { input: { findings: [], stance: "rethink" } };
  await deliver(pull.push({ "a.js": "one();\n" }));
  expect(pull.reviews.map(({ body }) => body)).toEqual([expect.stringMatching(/## Council: .*rethink/)]);
  expect(statusOf(pull)).toContain("3 say rethink · no findings");
});

test.each(["refused", "deleted"])("no blocker is forgotten when a later page of its record is %s", async (fate) => {
  const noise = (index) => Array.from({ length: 14 }, (_, part) => digest(index, part)).join(" ");
  const many = Array.from({ length: 210 }, (_, index) =>
    finding({ path: "a.js", line: index + 1, quote: `const line${index + 1} = `, problem: noise(index) }),
  );
  const { pull, deliver, answers, gh } = await clean({ pull: { files: { "a.js": numberedLines(210) } } });
  answers.submit_review = () => ({ input: { findings: many.splice(0, 70) } });
  const isLaterPage = (body) => /^<!-- council:\d+ \w+ [2-9]\//.test(body ?? "");
  if (fate === "refused") gh.intercept(({ body }) => (isLaterPage(body?.body) ? { status: 422 } : undefined));
  await deliver(pull.comment("/council")).catch(() => {});
  expect(pull.reviews[0].body).toMatch(/^<!-- council:\d+ \w+ 1\/\d+ [\w-]{22000} /);
  for (const page of pull.comments.filter(({ body }) => isLaterPage(body))) pull.deleteComment(page);
  expect((await deliver(pull.comment("/council help"))).blockers).toBe(210);
});

test("with the status comment gone, an earlier clean review no longer passes the change", async () => {
  const { pull, deliver, answers } = await clean();
  await deliver(pull.comment("/council"));
  answers.submit_review = reviewerFinds(finding());
  await deliver(pull.comment("/council is it safe?"));
  pull.reviews[1].editor = "alice";
  pull.deleteComment(pull.comments.find(isStatus));
  expect(await deliver(pull.comment("/council help"))).toMatchObject(UNREVIEWED);
  await deliver(pull.comment("/council --dismiss nothing"));
  expect(await deliver(pull.comment("/council help"))).toMatchObject(UNREVIEWED);
});

test("an event about an older commit does not borrow the newer one's standing", async () => {
  const { pull, deliver } = await withFinding(start, { found: finding({ severity: "concern" }) });
  const older = pull.push({ "a.js": "bad();\n" });
  expect(await deliver(pull.push({ "a.js": "good();\n" }))).toMatchObject(PASSED);
  expect((await deliver(older)).standing).toBeUndefined();
});
