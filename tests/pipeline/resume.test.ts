import { expect, test } from "vitest";
import { Interrupted } from "../../src/common/failure.ts";
import { memoryJournal } from "../../src/meeting/journal.ts";
import { AFTER, numberedLines } from "../support/shop.ts";
import { answersOn, isStatus, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();

const look = { name: "search", input: { pattern: "key", path: "", at: "head" } };
const answers = {
  submit_review: (call) => (seatOf(call) === "Skeptic" && !call.turn ? { tools: [look] } : undefined),
  submit_report: (call) =>
    call.turn
      ? undefined
      : {
          tools: [
            look,
            { name: "write_note", input: { text: "Found it." } },
            { name: "send_message", input: { to: "lead", text: "In scope?" } },
          ],
        },
};

const onPull =
  (command, files = AFTER) =>
  async (world) => {
    const thread = world.pull({ files });
    return { thread, event: thread.comment(command) };
  };
const onIssue =
  (...commands) =>
  async (world) => {
    const thread = world.issue();
    for (const command of commands.slice(0, -1)) await world.deliver(thread.comment(command));
    return { thread, event: thread.comment(commands.at(-1)) };
  };

const CASES = {
  council: onPull("/council"),
  "a large change": onPull("/council --seats reviewer,operator", {
    "a.js": numberedLines(3000),
    "b.js": numberedLines(3000),
  }),
  debate: onPull("/council --debate is it safe?"),
  solo: onIssue("/6hats --hats white,red"),
  phased: onIssue("/huddle --size 2 --hats white,black"),
  "team huddle": onIssue("/huddle --size 2 --hats white --mode team"),
  board: onIssue("/huddle --size 13 --hats white,black"),
  decided: onIssue("/council --decided Cron."),
  plain: onIssue("/council", "/council --plain"),
  "a stressed chain": onIssue("/council --decompose --solve --stress"),
  "team brainstorm": onIssue("/council --brainstorm --team --size 2"),
  unstick: onIssue("/council --unstick"),
  think: onIssue("/council --think"),
  team: onIssue("/council --team why?"),
  roster: onIssue("/huddle --prs"),
  path: onIssue("/huddle --prs", "/huddle --yes"),
  go: onIssue("/huddle --prs", "/huddle --yes", "/huddle --yes"),
  async label(world) {
    const thread = world.pull();
    return { thread, event: thread.label("council") };
  },
  async reply(world) {
    const thread = world.pull();
    return { thread, event: thread.startThread({ path: "src/charge.ts", line: 5, body: "/council why?" }) };
  },
};

/** A journal that dies when it is asked to take its `limit`-th new entry. */
function failing(entries, limit) {
  const journal = memoryJournal(entries);
  const lost = [];
  let left = limit;
  const write = (key, value) =>
    --left > 0 ? journal.write(key, JSON.parse(JSON.stringify(value))) : Promise.reject(lost.push(value));
  return { journal: { entries, write }, lost };
}

test.each(Object.keys(CASES))(
  "%s: a crash at every step loses no answer and repeats no journaled call",
  async (name) => {
    const reference = await start({ answers });
    reference.pull({ branch: "other" });
    const clean = await CASES[name](reference);
    const expected = await reference.deliver(clean.event);

    const world = await start({ answers });
    world.pull({ branch: "other" });
    const { thread, event } = await CASES[name](world);
    const entries = new Map();
    let [result, lostCalls, crashes] = [undefined, 0, 0];
    // Each step is reached once to crash on it, and once more to get past it.
    for (let limit = 1; !result; limit = 2) {
      const { journal, lost } = failing(entries, limit);
      result = await world.deliver(event, { journal }).catch((error) => void expect(error).toBeInstanceOf(Interrupted));
      lostCalls += lost.filter((value) => value?.paidCents !== undefined).length;
      crashes += Number(!result);
    }

    const words = ({ report }) => [
      report.outcome.headline,
      report.minutes.said.map(({ round, seat }) => `${round} ${seat}`),
      report.minutes.gaps,
    ];
    expect(crashes).toBe(entries.size);
    expect(words(result)).toEqual(words(expected));
    expect(world.model.calls.length - lostCalls).toBe(reference.model.calls.length);
    expect(world.gh.notifications.map(({ kind }) => kind).sort()).toEqual(
      reference.gh.notifications.map(({ kind }) => kind).sort(),
    );
    expect(thread.comments.filter(isStatus)).toHaveLength(1);
  },
);

test.each([1, 2, 3, 4, 5, 6])("a crash after write %i of the verdict is finished by the resumed run", async (limit) => {
  const long = (call) => ({ input: { reasons: [`${seatOf(call)} `.repeat(3500)] } });
  // A reply from the debate makes it a pending review, which takes the most writes.
  const disputes = { input: { on_findings: [{ id: "F1", reply: "The gateway dedupes." }] } };
  const { gh, pull, deliver, model } = await start({ answers: { submit_review: long, submit_rebuttal: disputes } });
  const request = pull();
  const event = request.comment("/council --debate");
  const journal = memoryJournal();
  let [writes, revive] = [0, undefined];
  const dying = ({ method, body }) => {
    if (writes >= limit) return { status: 401 };
    const writing = method !== "GET" && !body?.query?.startsWith("query");
    return writing && ++writes === limit ? { status: 401, after: true } : undefined;
  };
  const onReport = () => {
    revive = gh.intercept(dying);
  };
  await deliver(event, { journal, onReport }).catch(() => {});
  expect(writes).toBe(limit);
  revive();
  await deliver(event, { journal });
  expect(request.reviews.map(({ state }) => state)).toEqual(["COMMENTED"]);
  expect([request.threads.length, answersOn(request).length, model.calls.length]).toEqual([3, 1, 7]);
});
