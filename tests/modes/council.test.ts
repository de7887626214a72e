import { describe, expect, test } from "vitest";
import { finding } from "../support/shop.ts";
import { answersOn, bySeat, keepsAll, OVERLOADED, reviewerFinds, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const seated = (calls) =>
  calls.map((call) => `${seatOf(call)}${call.model.includes("sonnet") ? " (deep)" : ""}`).sort();

describe("seating", () => {
  test.each([
    [{ "src/login.ts": "a\n" }, "/council", ["Reviewer", "Security Hawk (deep)", "Skeptic"]],
    [{ Dockerfile: "FROM a\n" }, "/council", ["Operator", "Reviewer (deep)", "Skeptic"]],
    [{ "src/login.ts": "a\n" }, "/council --deep skeptic", ["Reviewer", "Security Hawk", "Skeptic (deep)"]],
    [{ "a.js": "a\n" }, "/council --seats Security Hawk, dba", ["Dba", "Security Hawk (deep)"]],
    [{ "a.js": "a\n" }, "/council --seats skeptic,reviewer", ["Reviewer (deep)", "Skeptic"]],
  ])("%j with %s is seated by code, with one contrarian", async (files, command, expected) => {
    const { pull, deliver, calls } = await start({ config: "personas:\n  dba: Look at the queries." });
    await deliver(pull({ files }).comment(command));
    expect([calls("submit_seating"), seated(calls("submit_review"))]).toEqual([[], expected]);
    expect(calls("submit_review").filter(({ prompt }) => prompt.includes("also the contrarian"))).toHaveLength(1);
  });

  test.each([
    ["effort: quick", ["Pragmatist", "Reviewer", "Skeptic"]],
    ["effort: thorough", ["Pragmatist (deep)", "Reviewer (deep)", "Skeptic (deep)"]],
    ["seats: [operator, architect]", ["Architect", "Operator (deep)"]],
    ["personas:\n  skeptic: { model: claude-sonnet-5-6 }", ["Pragmatist", "Reviewer (deep)", "Skeptic (deep)"]],
  ])("the config %j sets who reviews, and on which model", async (config, expected) => {
    const { pull, deliver, calls } = await start({ config });
    await deliver(pull({ files: { "a.js": "a\n" } }).comment("/council"));
    expect(seated(calls("submit_review"))).toEqual(expected);
  });

  test("only the seat that code chose is the contrarian, whoever else makes a case against", async () => {
    const { pull, deliver } = await start({ answers: { submit_review: { input: { against: "Wait a week." } } } });
    const thread = pull();
    const { report } = await deliver(thread.comment("/council"));
    const tagged = report.minutes.said.filter(({ tags }) => tags.includes("contrarian"));
    expect(tagged.map(({ seat }) => seat)).toEqual(["Skeptic"]);
    expect(thread.reviews[0].body.match(/\w+:\*\* \(contrarian\)/g)).toEqual(["Skeptic:** (contrarian)"]);
  });

  test("a planner picks the row, and each seat tests another hypothesis", async () => {
    const { issue, deliver, calls } = await start({
      answers: { submit_seating: { input: { kind: "Debugging", hypotheses: ["clock", "cache", "race"] } } },
    });
    await deliver(issue().comment("/council"));
    expect(seated(calls("submit_position"))).toEqual(["Operator", "Reviewer", "Skeptic (deep)"]);
    expect(
      calls("submit_position")
        .map(({ prompt }) => /if it fails: (\w+)/.exec(prompt)[1])
        .sort(),
    ).toEqual(["cache", "clock", "race"]);
  });

  test("a default row sits when the planner fails, and nobody sits when it has to ask", async () => {
    const { issue, deliver, calls, answers } = await start({ answers: { submit_seating: OVERLOADED } });
    const thread = issue();
    await deliver(thread.comment("/council"));
    answers.submit_seating = { input: { ask_first: "What is to be decided?" } };
    await deliver(thread.comment("/council"));
    expect(seated(calls("submit_position"))).toEqual(["Architect (deep)", "Pragmatist", "User Advocate"]);
    expect(answersOn(thread)[1]).toContain("What is to be decided?");
  });
});

describe("debate", () => {
  const COMMAND = "/council --debate --seats skeptic,operator,reviewer";
  const OPTIONS = { input: { kind: "choice", options: ["Queue", "Cron"] } };
  const opens = (stances) => (call) => ({
    input: { stance: stances[seatOf(call)], position: `Opening ${seatOf(call).at(0)}.` },
  });
  const argues = (call, more = {}) => ({
    input: { argument: `Argument ${call.turn} ${seatOf(call).at(0)}.`, ...more },
  });
  const split = opens({ Skeptic: "Queue", Operator: "Cron", Reviewer: "Queue" });

  async function argue(answers) {
    const world = await start({
      answers: { submit_seating: OPTIONS, submit_position: split, submit_rebuttal: argues, ...answers },
    });
    const thread = world.issue();
    await world.deliver(thread.comment(COMMAND));
    return { ...world, body: answersOn(thread)[0] };
  }

  test("a debater goes on with its own conversation, and gets only what is new, without names", async () => {
    const moves = (call) =>
      argues(
        call,
        call.turn === 1 ? { stance: "Cron", evidence: "One job a day.", concession: "Cron is simpler." } : {},
      );
    const { calls, body } = await argue({ submit_rebuttal: bySeat({ Reviewer: moves, rest: argues }) });
    const [first, second] = calls("submit_rebuttal").filter((call) => seatOf(call) === "Skeptic");
    expect(first.prompt.match(/Opening \w/g).sort()).toEqual(["Opening O", "Opening R"]);
    expect(second.prompt.match(/(Opening|Argument \d) \w/g).sort()).toEqual(["Argument 1 O", "Argument 1 R"]);
    expect(second.text).toContain("Opening S.");
    expect(second.text).not.toMatch(/Operator|Reviewer/);
    expect(second.prompt).toContain("last round");
    expect(body).toContain("## Council: 2 say Cron, 1 says Queue");
    expect(body).toMatch(/\*\*Reviewer\*\* +\| Queue \| Cron \|/);
    expect(body).toContain("**Reviewer:** (concedes) Cron is simpler.");
  });

  test("it stops when nobody moved, and marks a voice that misstates its stance", async () => {
    const { calls, body } = await argue({
      submit_rebuttal: bySeat({ Operator: (call) => argues(call, { held_stance: "Queue" }), rest: argues }),
    });
    expect(calls("submit_rebuttal")).toHaveLength(3);
    expect(body).toContain("**Operator** (unreliable");
  });

  test("a change of mind without evidence does not count", async () => {
    const { body } = await argue({
      submit_rebuttal: bySeat({ Operator: (call) => argues(call, { stance: "Queue" }), rest: argues }),
    });
    expect(body).toMatch(/2 say Queue, 1 says Cron[\s\S]*Operator dropped in Debate, round 1: the stance changed/);
  });

  test("the contrarian is assigned an option that nobody backed, and the others hear it", async () => {
    const { calls, body } = await argue({
      submit_position: opens({ Skeptic: "Queue", Operator: "queue.", Reviewer: "Queue" }),
    });
    expect(
      calls("submit_rebuttal")
        .filter(({ prompt }) => prompt.includes('Nobody backed "Cron"'))
        .map(seatOf),
    ).toEqual(["Skeptic"]);
    expect(calls("submit_rebuttal")).toHaveLength(6);
    expect(body).toContain("**Skeptic** (assigned to argue Cron)");
  });

  test("a plain run with a split offers a debate and starts none", async () => {
    const { issue, deliver, calls } = await start({ answers: { submit_seating: OPTIONS, submit_position: split } });
    const thread = issue();
    await deliver(thread.comment("/council --seats skeptic,operator"));
    expect([calls("submit_rebuttal"), answersOn(thread)]).toEqual([
      [],
      [expect.stringContaining("`/council --debate` has them argue it out")],
    ]);
  });

  test("a change that all seats read stays reviewed when they drop out of its debate", async () => {
    const { pull, deliver } = await start({
      answers: { submit_review: reviewerFinds(finding()), submit_rebuttal: OVERLOADED },
    });
    const { standing } = await deliver(pull().comment(COMMAND));
    expect(standing.unread).toEqual([]);
  });

  test("a rebuttal of a finding becomes a reply in its thread", async () => {
    const rebuts = (call) => ({
      input: { on_findings: seatOf(call) === "Operator" ? [{ id: "F1", reply: "The gateway dedupes." }] : [] },
    });
    const { pull, deliver } = await start({
      answers: { submit_review: reviewerFinds(finding()), submit_rebuttal: rebuts },
    });
    const request = pull();
    await deliver(request.comment(COMMAND));
    expect(request.threads[0].comments[1].body).toContain("**Operator** replied in debate: The gateway dedupes.");
  });
});

test("a decision thread: a second look, the record, its label, and the pull request that closes it", async () => {
  const seats = bySeat({
    Pragmatist: { input: { stance: "Cron", position: "A queue is one more server." } },
    rest: { input: { stance: "Queue" } },
  });
  const { issue, pull, deliver, calls, answers } = await start({
    answers: { submit_seating: { input: { kind: "new" } }, submit_position: seats },
  });
  const thread = issue();
  await deliver(thread.comment("/council"));
  thread.comment("We now send 40,000 a day.", "bob");
  answers.submit_synthesis = { input: { changed: "The volume grew." } };
  await deliver(thread.comment("/council"));
  const again = calls("submit_position").at(-1).text;
  expect([again.includes("40,000"), again.includes("one more server")]).toEqual([true, false]);
  expect(calls("submit_synthesis")[1].prompt).toMatch(/<earlier_verdict>[\s\S]*one more server/);
  expect(answersOn(thread)[1]).toContain("**Since the last verdict:** The volume grew.");

  answers.submit_record = { input: { title: "Use a queue", follows: ["Queue"] } };
  await deliver(thread.comment("/council --decided Queue, as Bob's volume won't fit cron.", "bob"));
  expect(answersOn(thread)[2]).toMatch(
    /## Decision: Use a queue[\s\S]*Queue, as Bob's volume won't fit cron\.\n\nDecided by bob on \d{4}-[\s\S]*Dissent as it stood\n\n- \*\*Pragmatist:\*\* \(Cron\) A queue is one more server[\s\S]*What would reopen it/,
  );
  expect(thread.labels).toEqual(["decided"]);

  await deliver(pull({ body: `Closes #${thread.number}` }).comment("/council"));
  expect(calls("submit_review")[0].text).toMatch(/<decision id="decision-\d+" title="Use a queue">\nQueue, as Bob's/);
});

test("--plain retells the last verdict, and keeps dissent that the retelling skips", async () => {
  const { pull, deliver, calls } = await start({
    answers: {
      submit_review: reviewerFinds(finding()),
      submit_retelling: { input: { story: "Customers may pay twice." } },
    },
  });
  const request = pull();
  await deliver(request.comment("/council --plain"));
  await deliver(request.comment("/council"));
  await deliver(request.comment("/council --plain"));
  expect(calls("submit_retelling").map(({ text }) => text)).toEqual([expect.stringContaining("A retry charges twice")]);
  expect(answersOn(request)).toEqual([
    expect.stringContaining("no verdict here"),
    expect.stringMatching(/Customers may pay twice[\s\S]*### Dissent[\s\S]*\*\*Skeptic:\*\* \(ship\)/),
  ]);
});

describe("talking back", () => {
  async function reviewed(reply) {
    const world = await start({
      answers: { submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll, submit_reply: reply },
    });
    const pull = world.pull();
    await world.deliver(pull.comment("/council"));
    return { ...world, pull, thread: pull.threads[0] };
  }

  test("the seat that raised a finding answers, and conceding withdraws it", async () => {
    const { pull, thread, deliver, calls } = await reviewed({
      input: { stand: "concedes", reply: "You are right.", guideline: "The gateway dedupes by order." },
    });
    const { blockers } = await deliver(pull.reply(thread, "/council the gateway dedupes, no?", "bob"));
    expect(calls("submit_reply").map(seatOf)).toEqual(["Reviewer"]);
    expect(calls("submit_reply")[0].text).toMatch(/<review_thread[\s\S]*Each attempt has a new key/);
    expect(thread.comments.at(-1).body).toMatch(
      /\*\*Reviewer\*\* · concedes\s+You are right.[\s\S]*\n\/council --remember The gateway dedupes by order\./,
    );
    expect([blockers, (await deliver(pull.comment("/council help"))).blockers]).toEqual([0, 0]);
  });

  test("--seats asks others, who cannot withdraw it", async () => {
    const { pull, thread, deliver, calls } = await reviewed({ input: { stand: "concedes" } });
    const { blockers } = await deliver(pull.reply(thread, "/council --seats operator is it so?"));
    expect([calls("submit_reply").map(seatOf), blockers]).toEqual([["Operator"], 1]);
  });

  test("in a person's thread the council answers on those lines", async () => {
    const { pull, deliver, calls } = await reviewed({ input: { stand: "answers" } });
    await deliver(pull.startThread({ path: "src/charge.ts", line: 8, body: "/council is this catch too wide?" }));
    expect(calls("submit_reply").map(({ text }) => /<review_thread[^>]*>/.exec(text)[0])).toEqual(
      Array(3).fill('<review_thread path="src/charge.ts" line="8">'),
    );
    expect(pull.threads[1].comments).toHaveLength(2);
  });
});
