import { expect, test } from "vitest";
import { finding } from "../support/shop.ts";
import { answersOn, bySeat, keepsAll, OVERLOADED, seatOf, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const hatOf = ({ prompt }) => /Wear the (\w+) hat/.exec(prompt)[1];
const says = (call, more = {}) => ({
  input: { contribution: `Raw ${hatOf(call)} from ${seatOf(call)?.at(0)}.`, stance: "Queue", ...more },
});
const sums = ({ prompt }) => ({
  input: {
    synopsis: `Synopsis after ${/That was the (\w+)/.exec(prompt)[1]}.`,
    summary: "Voice-A led.",
    question: "And the cost?",
  },
});
const LENSES = '--lenses "Finance, Legal, Support"';

async function huddle(command, answers = {}, options = {}) {
  const world = await start({ answers: { submit_contribution: says, submit_phase: sums, ...answers }, ...options });
  const thread = world.issue();
  await world.deliver(thread.comment(command));
  return { ...world, thread, body: answersOn(thread).join("\n") };
}

test("solo: the five hats answer blind, with no planning call", async () => {
  const { model, calls, body } = await huddle("/6hats");
  expect(calls("submit_contribution").map(hatOf).sort()).toEqual(["Black", "Green", "Red", "White", "Yellow"]);
  for (const { text } of calls("submit_contribution")) expect(text).not.toContain("Raw ");
  expect(model.calls).toHaveLength(6);
  expect(body).toContain("each without seeing the others · 5 of 5 voices");
});

test("phased: a lens sees only the synopsis and the chair's question, and raw words are added by an edit", async () => {
  const { calls, body, gh } = await huddle(`/huddle ${LENSES} --hats white,black,green`, {
    submit_contribution: (call) =>
      says(call, seatOf(call) === "Legal" ? { stance: "Cron", because: "Fewer vendors." } : {}),
  });
  expect(calls("submit_agenda")).toEqual([]);
  for (const call of calls("submit_contribution")) {
    const expected = { White: null, Black: ["Synopsis after White"], Green: ["Synopsis after Black"] }[hatOf(call)];
    expect([call.text.match(/Raw \w+|Synopsis after \w+/g), call.turn, call.prompt.includes("And the cost?")]).toEqual([
      expected,
      0,
      !!expected,
    ]);
  }
  expect(body.match(/Raw \w+ from \w/g)).toHaveLength(9);
  expect(body).toContain("**Legal:** (Cron) Fewer vendors. *Not addressed.*");
  expect(body).toMatch(/\*\*White hat:\*\* (Finance|Legal|Support) led\./);
  expect(gh.notifications.at(-1).body).not.toContain("Raw ");
});

test("the plan and each phase summary appear in the status comment while it runs", async () => {
  const world = await start({ answers: { submit_phase: sums } });
  const thread = world.issue();
  let seen = "";
  world.answers.submit_summary = async () => {
    await expect.poll(() => statusOf(thread), { timeout: 20_000 }).toContain("White hat:**");
    seen = statusOf(thread);
  };
  await world.deliver(thread.comment(`/huddle ${LENSES} --hats white`));
  expect(seen).toMatch(/A phased huddle: White hat\.[\s\S]*Finance[\s\S]*led\./);
});

test("the planner picks lenses and sequence, and never more than five", async () => {
  const lenses = [..."ABCDEFG"].map((name) => ({ name: `Lens ${name}`, why: "it differs" }));
  const { calls, body } = await huddle("/huddle", { submit_agenda: { input: { lenses, sequence: "simple" } } });
  expect(calls("submit_contribution")).toHaveLength(10);
  expect(body).toContain("**Lens E:** it differs");
});

test("team: a member keeps its conversation, and gets the messages sent to it", async () => {
  const writes = (call) => ({
    input: {
      messages:
        seatOf(call) === "Legal" ? [{ to: "finance", about: "the fee", adds: "It is capped by contract." }] : [],
    },
  });
  const { calls } = await huddle(`/huddle ${LENSES} --hats white,black --mode team`, { submit_messages: writes });
  const black = calls("submit_contribution").filter((call) => hatOf(call) === "Black");
  expect(black.filter(({ prompt }) => prompt.includes("capped by contract")).map(seatOf)).toEqual(["Finance"]);
  for (const call of black) expect([call.turn, call.text.match(/Raw White/g).length]).toEqual([2, 3]);
});

test("a stalled member is dropped after the grace period, and takes part in the next phase", async () => {
  const stalls = (call) => (hatOf(call) === "White" ? { stall: true } : says(call));
  const { body } = await huddle(
    `/huddle ${LENSES} --hats white,black`,
    { submit_contribution: bySeat({ Legal: stalls, rest: says }) },
    { config: "huddle: { grace_seconds: 1 }" },
  );
  expect(body).toContain("Legal dropped in White hat: no answer within the grace period.");
  expect(body).toContain("Raw Black from L.");
});

test("at size 2 a phase waits for both", async () => {
  const slow = (call) => new Promise((resolve) => setTimeout(resolve, 300, says(call)));
  const { body } = await huddle(
    "/huddle --lenses Finance,Legal --hats white",
    { submit_contribution: bySeat({ Legal: slow, rest: says }) },
    { config: "huddle: { grace_seconds: 0.01 }" },
  );
  expect(body).toContain("Raw White from L.");
});

test.each([
  ["conclude", ["White"], "Skipped the Black hat, Green hat: It is simple."],
  ["skip the next hat", ["White", "Green"], "Skipped the Black hat: It is simple."],
  ["second green pass", ["White", "Black", "Green", "Green"], "Added a pass for the Green hat: It is simple."],
])("the chair may %s, and says so", async (next, hats, note) => {
  const { calls, body } = await huddle("/huddle --lenses Finance,Legal --hats white,black,green", {
    submit_phase: { input: { next, why: "It is simple." } },
  });
  expect(
    calls("submit_contribution")
      .filter((call) => seatOf(call) === "Legal")
      .map(hatOf),
  ).toEqual(hats);
  expect(body).toContain(note);
});

test("a board of 13 speaks through three sub-groups, and posts whole", async () => {
  const sections = (call) => ({
    input: {
      sections: /disagree: (.*)\./
        .exec(call.prompt)[1]
        .split("; ")
        .map((lens) => ({
          lens: lens.replace(/ \(.*/, ""),
          contribution: `Point${hatOf(call)} ${"word ".repeat(400)}`,
          stance: "Queue",
          because: "",
        })),
    },
  });
  const { calls, body, thread } = await huddle("/huddle --size 13", { submit_sections: sections });
  expect(calls("submit_sections")).toHaveLength(15);
  expect(body.match(/Point[A-Z]\w+/g)).toHaveLength(65);
  expect(answersOn(thread).length).toBeGreaterThan(1);
  expect(body).toContain("one call and so one voice for each sub-group · 3 of 3 voices");
});

test("when the chair fails throughout, the contributions are still posted", async () => {
  const { body } = await huddle("/huddle --lenses Finance,Legal --hats white,black", {
    submit_phase: OVERLOADED,
    submit_summary: OVERLOADED,
  });
  expect(body.match(/Raw \w+ from \w/g)).toHaveLength(4);
  expect(body).toContain("Chair dropped");
});

test("on a pull request, findings become threads", async () => {
  const finds = (call) => says(call, { findings: hatOf(call) === "Black" ? [finding()] : [] });
  const { pull, deliver } = await start({ answers: { submit_contribution: finds, submit_summary: keepsAll } });
  const request = pull();
  await deliver(request.comment("/6hats"));
  expect(request.threads[0].comments[0].body).toMatch(/^\*\*Blocker:\*\*[\s\S]*\*\*Black hat\*\* wrote/m);
  expect(request.reviews[0].body).toContain("Raw Green");
});

test("parallel calls wait for one cache write, and later phases only read it", async () => {
  const world = await start();
  world.model.pace = { firstTokenMs: 50 };
  await world.deliver(
    world.issue({ body: "A long description. ".repeat(900) }).comment(`/huddle ${LENSES} --hats white,black`),
  );
  expect(world.model.calls.map(({ usage }) => usage.cache_creation_input_tokens > 0)).toEqual([
    true,
    ...Array(8).fill(false),
  ]);
});

test.each([
  [["Queue", "Cron"], 4],
  [[], 0],
])("on a pull request with the options %j, %i hats question the list", async (options, hats) => {
  const { pull, deliver, calls } = await start({
    answers: { submit_agenda: { input: { options } } },
  });
  await deliver(pull().comment("/huddle --size 2 --hats white,red,black,yellow,green"));
  const asked = calls("submit_contribution").filter(({ prompt }) => prompt.includes("question the list"));
  expect(new Set(asked.map(hatOf)).size).toBe(hats);
});
