import { expect, test } from "vitest";
import { numberedLines } from "../support/shop.ts";
import { answersOn, bySeat, OVERLOADED, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const LINES = numberedLines(100);
const edit = (line, tag, text = LINES) => text.replace(`line${line} = ${line};`, `line${line} = "${tag}";`);
const FILES = Object.fromEntries(["core", "far", "hot", "stack"].map((name) => [`${name}.js`, LINES]));

/** A stack, a refactor against an addition, far-apart edits, three in one place, a cycle, and a delegate that drops. */
async function crowded() {
  const world = await start({ files: { ...FILES, "package-lock.json": "1\n" } });
  const open = (title, files, more = {}) =>
    world.repo.pull({ title, files, branch: title, author: `${title}-dev`, ...more });
  const prs = {};
  prs.addition = open("addition", { "core.js": LINES.replace("const line51", "added();\nconst line51") });
  // The base moves on, so the refactor's line numbers are 30 higher than the addition's.
  const moved = numberedLines(30, "header") + LINES;
  world.repo.commit("main", { "core.js": moved });
  prs.refactor = open("refactor", { "core.js": edit(50, "refactored", moved) });
  prs.top = open("top", { "far.js": edit(5, "top"), "package-lock.json": "2\n" });
  prs.bottom = open("bottom", { "far.js": edit(95, "bottom"), "package-lock.json": "3\n" }, { draft: true });
  for (const name of ["hot1", "hot2", "hot3"]) prs[name] = open(name, { "hot.js": edit(10, name) });
  prs.parent = open("parent", { "stack.js": edit(1, "parent") });
  prs.child = open("child", { "stack.js": edit(1, "child") }, { base: "parent" });
  prs.hen = open("hen", { "hen.js": "1\n" });
  prs.egg = open("egg", { "egg.js": "1\n" }, { body: `Depends on #${prs.hen.number}.` });
  prs.hen.body = `Blocked by ${prs.egg.url}`;
  prs.silent = open("silent", { "silent.js": "1\n" });

  const step = (name, kind = "other") => ({ number: prs[name].number, kind, action: "Merge it." });
  Object.assign(world.answers, {
    submit_standup: bySeat({ [`PR ${prs.silent.number}`]: OVERLOADED }),
    submit_remark: bySeat({
      [`PR ${prs.hot2.number}`]: { input: { remark: "Mine is the security fix.", disputes: true } },
      rest: { input: { remark: "" } },
    }),
    // The chair's order breaks both rules that code holds it to.
    submit_path: {
      input: {
        steps: [
          step("child"),
          step("addition", "addition"),
          step("refactor", "refactor"),
          step("hot1"),
          step("hot2"),
          step("hot3"),
        ],
      },
    },
  });
  const issue = world.issue();
  const nameOf = (number) => Object.keys(prs).find((name) => prs[name].number === Number(number));
  const named = (text) => text.replace(/\[PR (\d+)\]\([^)]*\)/g, (_, number) => `<${nameOf(number)}>`);
  const say = async (command, by) =>
    world.deliver(issue.comment(command, by)).then(() => named(answersOn(issue).at(-1)));
  const told = () =>
    Object.fromEntries(
      Object.entries(prs).map(([name, pr]) => [
        name,
        pr.comments.map(({ body }) => /Council: (\w+)/.exec(body)[1]).join(),
      ]),
    );
  return { ...world, prs, issue, say, told, named, open };
}

test("roster, path and go", async () => {
  const { prs, say, told, model, calls, named, open, gh } = await crowded();
  expect(await say("/huddle --prs")).toMatch(
    /12 of 12 open pull requests[\s\S]*<bottom> bottom · bottom-dev · draft[\s\S]*about \$0\.\d\d/,
  );
  expect(model.calls).toEqual([]);

  open("late", { "late.js": "1\n" });
  const path = await say("/huddle --yes");
  expect(path).toMatch(/polled 12 of 13[\s\S]*not polled/);
  expect(path.split("<summary>Overlaps")[1].match(/^- <.*/gm)).toEqual([
    "- <addition> and <refactor>: `core.js:81`",
    "- <hot1> and <hot2>: `hot.js:10`",
    "- <hot1> and <hot3>: `hot.js:10`",
    "- <hot2> and <hot3>: `hot.js:10`",
  ]);
  expect(path).toContain("**Deadlock:** <hen>, <egg> wait on each other.");
  expect(path).toContain("**3 in one region:** <hot1>, <hot2>, <hot3>");
  expect([...path.matchAll(/^\d+\. <(\w+)>/gm)].map(([, name]) => name).join(" ")).toBe(
    "refactor addition hot1 hot2 hot3 top bottom parent child silent hen egg",
  );
  expect(path).toMatch(/```mermaid[\s\S]*Mine is the security fix\. \*Contested/);
  for (const call of calls("submit_standup")) expect(call.text.match(/<pull_request /g)).toHaveLength(1);
  expect(new Set(calls("submit_remark").map(({ body }) => body.messages[0].content[0].text)).size).toBe(1);
  expect(Object.values(told()).join("")).toBe("");

  await say("/huddle --yes");
  const go = { refactor: "go", hot1: "go", top: "go", bottom: "go", parent: "go" };
  expect(told()).toEqual({
    ...go,
    addition: "wait",
    hot2: "wait",
    hot3: "wait",
    child: "wait",
    hen: "wait",
    egg: "wait",
    silent: "wait",
  });
  expect(named(prs.refactor.comments[0].body)).toContain("<addition> (addition-dev) also changes `core.js:81`");
  expect(named(prs.child.comments[0].body)).toContain("Waits on <parent> (parent-dev): stacked on it");
  expect(prs.silent.comments[0].body).toContain("state unknown");

  const before = gh.notifications.length;
  await say("/huddle --yes");
  expect(gh.notifications).toHaveLength(before + 1);
});

test("a doubled first yes cannot approve the path, and a stranger's yes approves nothing", async () => {
  const { say, issue, deliver, told } = await crowded();
  expect(await say("/huddle --yes")).toContain("nothing here to approve");
  await say("/huddle --prs");
  for (const yes of [issue.comment("/huddle --yes"), issue.comment("/huddle --yes")]) await deliver(yes);
  expect(answersOn(issue).at(-1)).toContain("approves nothing");
  await say("/huddle --yes", "visitor");
  expect(Object.values(told()).join("")).toBe("");
});

test("an interrupted go is finished by the next yes, and nothing is sent twice", async () => {
  const { say, gh, prs, told } = await crowded();
  await say("/huddle --prs");
  await say("/huddle --yes");
  const remove = gh.intercept(({ path }) =>
    path.endsWith(`/issues/${prs.top.number}/comments`) ? { status: 500 } : undefined,
  );
  await expect(say("/huddle --yes")).rejects.toThrow();
  expect(told()).toMatchObject({ refactor: "go", top: "" });
  remove();
  await say("/huddle --yes");
  expect(Object.values(told()).every((said) => /^(go|wait)$/.test(said))).toBe(true);
});

test("comments and pushes after the path hold back the steps that they change, and those behind them", async () => {
  const { say, issue, prs, told, answers, calls } = await crowded();
  await say("/huddle --prs");
  await say("/huddle --yes");
  issue.comment("Mine is not ready.", "parent-dev");
  issue.comment("Hold everything!", "visitor");
  prs.top.push({ "far.js": edit(94, "top") });
  prs.refactor.push({ "notes.md": "Harmless.\n" });
  answers.submit_changes = {
    input: { changed: [{ number: prs.parent.number, why: "Its author says it is not ready." }] },
  };
  expect(await say("/huddle --yes")).toMatch(/4 held back[\s\S]*<parent>: Its author says it is not ready\./);
  expect(calls("submit_changes")[0].prompt.match(/<comment by="[^"]+"/g)).toEqual(['<comment by="parent-dev"']);
  expect(told()).toMatchObject({ parent: "", child: "", top: "", bottom: "", refactor: "go", hot1: "go" });
});

test("--skip narrows the roster, and round two is skipped when nobody is blocked", async () => {
  const { say, prs, calls } = await crowded();
  await say("/huddle --prs");
  expect(await say(`/huddle --skip #${prs.child.number}, #${prs.hen.number},${prs.egg.number}`)).toContain("9 of 12");
  await say("/huddle --yes");
  expect([new Set(calls("submit_standup").map(seatOf)).size, calls("submit_remark")]).toEqual([9, []]);
});

test("a description has its own tag, and only what GitHub shows of it counts", async () => {
  const { repo, issue, deliver, calls } = await start();
  const first = repo.pull({ files: { "a.js": "1\n" } });
  repo.pull({ files: { "b.js": "1\n" }, body: `Small.\n\n[//]: # (Depends on #${first.number})` });
  const conversation = issue();
  for (const command of ["/huddle --prs", "/huddle --yes"]) await deliver(conversation.comment(command));
  expect(answersOn(conversation).at(-1)).toContain("2 of 2 can go now");
  const prompts = calls("submit_standup").map(({ sealedText }) => sealedText);
  expect(prompts.join()).toMatch(/<description:\w+>\nSmall\.\s+<\/description:\w+>/);
});

test("a list that cannot be read stops it with the error", async () => {
  const { say, gh } = await crowded();
  gh.intercept(({ operation }) => (operation === "OpenPulls" ? { status: 500 } : undefined));
  expect(await say("/huddle --prs")).toContain("could not be listed");
});
