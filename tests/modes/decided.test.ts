import { expect, test } from "vitest";
import { decided } from "../../src/modes/decided/decided.ts";
import { restore } from "../fixtures/restore.ts";
import { answersOn, bySeat, entries, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();
const holds = (stance, position, against = "") => ({ input: { stance, position, against } });
const dissentIn = (body) => /### Dissent as it stood\n\n((?:- .*\n)+)/.exec(body)?.[1].trim().split("\n");

/** Two seats say Queue and one says Cron, as does the contrarian's case. Then Bob decides. */
async function decide(decision, record) {
  const submit_position = bySeat({
    Pragmatist: holds("Cron", "One less server.", "Cron would do."),
    rest: holds("Queue", "It retries."),
  });
  const { issue, deliver } = await start({ answers: { submit_position, submit_record: record } });
  const conversation = issue();
  await deliver(conversation.comment("/council --seats pragmatist,architect,operator Queue or cron?"));
  const { report } = await deliver(conversation.comment(`/council --decided ${decision}`, "bob"));
  return { body: answersOn(conversation).at(-1), state: report.outcome.state };
}

test("deciding for the minority lists the overruled seats, and no argument for the decision", async () => {
  const { body, state } = await decide("Cron.", (call) => ({
    input: { title: "Use cron", follows: ["cron"], supporting: entries(call, "objection").map(({ id }) => id) },
  }));
  expect(dissentIn(body)).toEqual([
    "- **Architect:** (Queue) It retries. *Overruled.*",
    "- **Operator:** (Queue) It retries. *Overruled.*",
  ]);
  expect(state).toMatchObject({
    title: "Use cron",
    text: "Cron.",
    by: "bob",
    byWriter: true,
    dissent: ["Architect: (Queue) It retries.", "Operator: (Queue) It retries."],
    supersedes: [],
  });
  expect(state.decision).not.toMatch(/One less server|Cron would do/);
});

test("deciding for the majority lists the minority and the contrarian's case", async () => {
  const { state } = await decide("Queue.", { input: { follows: ["Queue"] } });
  expect(state.dissent).toEqual(["Pragmatist: (Cron) One less server.", "Pragmatist: (contrarian) Cron would do."]);
});

test("without the chair, every view is kept and none is called dissent", async () => {
  const { body, state } = await decide("Cron.", OVERLOADED);
  expect(body).toMatch(/Views as they stood[\s\S]*One less server[\s\S]*It retries/);
  expect([dissentIn(body), state.dissent]).toEqual([undefined, []]);
});

test("from a verdict of 0.1.0, overruled seats are quoted, and an invented quote is left out", async () => {
  const { gh, deliver, answers } = await start();
  const issue = restore(gh, "0.1.0/decision").issues.get(1);
  const [seat, quote] = ["Architect", "A queue retries each invoice."];
  const overruled = [
    { seat, quote },
    { seat, quote: "Nobody said this." },
  ];
  answers.submit_record = (call) => ({
    input: { overruled, supporting: entries(call, "objection").map(({ id }) => id) },
  });
  await deliver(issue.comment("/council --decided Cron after all.", "bob"));
  expect(dissentIn(answersOn(issue).at(-1))).toEqual([`- **${seat}:** ${quote} *Overruled.*`]);
});

test.each([
  [true, ["adr-7"]],
  [false, []],
])("with write access %s, a decision supersedes %j of what the chair names", async (byWriter, ids) => {
  const known = (id, kind) => ({ id, kind, title: "Use cron", text: "Cron.", url: `https://example.com/${id}` });
  const precedents = [known("adr-7", "decision"), known("adr-8", "decision"), known("rule-1", "rule")];
  const answer = { title: "Use a queue", supersedes: ["adr-7", "rule-1", "decision-99"] };
  const meeting = { within: () => ({ ask: async () => ({ answer }) }) };
  const source = { packet: { topic: "Queue.", memory: { precedents } } };
  const { state } = await decided(meeting, { source, by: "bob", byWriter, at: "2027-01-02" });
  expect([state.supersedes, state.decision.includes("example.com/adr-7")]).toEqual([ids, byWriter]);
});
