import { expect, test } from "vitest";
import { finding } from "../support/shop.ts";
import { answersOn, bySeat, entries, keepsAll, OVERLOADED, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const use = (name, input) => ({ tools: [{ name, input }] });
const turns =
  (...steps) =>
  (call) =>
    typeof steps[call.turn] === "function" ? steps[call.turn]() : steps[call.turn];

async function team(members, answers = {}) {
  const world = await start({ answers: { submit_report: bySeat(members), ...answers } });
  const thread = world.issue();
  await world.deliver(thread.comment("/council --team why are cards charged twice?"));
  return {
    ...world,
    body: answersOn(thread)[0],
    of: (seat) => world.calls("submit_report").filter((call) => seatOf(call) === seat),
  };
}

test("a member sees another's note and message before its next turn, and only once", async () => {
  let release = () => {};
  const written = new Promise((resolve) => (release = resolve));
  const list = use("list_files", { path: "", at: "head" });
  const { of, body } = await team({
    Design: turns(
      use("write_note", { text: "The key is random." }),
      use("send_message", { to: "tests", text: "See my note." }),
      () => release(),
    ),
    Tests: turns(() => written.then(() => list), list),
  });
  expect(of("Tests").map(({ prompt }) => prompt.match(/<(note|message) from="Design">\n.*/g))).toEqual([
    null,
    ['<note from="Design">\nThe key is random.', '<message from="Design">\nSee my note.'],
    null,
  ]);
  expect(body).toMatch(/<summary>Whiteboard[\s\S]*\*\*Design\*\*[\s\S]*- The key is random\.[\s\S]*\*\*Tests\*\*/);
  expect(body).toContain("`/council --plain`");
});

test("the lead answers a member's question, and the decision goes on the whiteboard", async () => {
  const { of, body } = await team(
    { Design: turns(use("send_message", { to: "Lead", text: "Is billing in scope?" })) },
    { submit_guidance: { input: { decision: "Only charges." } } },
  );
  expect(of("Design")[1].text).toContain("Only charges.");
  expect(body).toMatch(/\*\*Decisions\*\*\n\n- Only charges\./);
});

test("a refused call reaches the lead and the report, though the member keeps quiet about it", async () => {
  const { body, calls } = await team({
    Design: turns(use("read_file", { path: "../secrets", from_line: 1, at: "head" }), {
      input: { result: "Nothing found." },
    }),
  });
  expect(calls("submit_result")[0].prompt).toContain("Could not look: read_file");
  expect(body).toContain("- **Design** (degraded) · 1 skipped call, listed below\n- **Tests** · skipped calls: none");
  expect(body).toContain("The path is outside the repository.");
});

test("a member that drops is marked as degraded", async () => {
  expect((await team({ Tests: OVERLOADED })).body).toContain("**Tests** (degraded, dropped out)");
});

test("the lead may send one member back, once, and the answer comes before the evidence", async () => {
  const lead = (call) => {
    const { id } = entries(call, "voice").find(({ text }) => text.includes("Half"));
    return {
      input: { ...keepsAll(call).input, answer: "The key changes.", send_back: id, follow_up: "Check the gateway." },
    };
  };
  const found = finding({ quote: "  const key = crypto.randomUUID();" });
  const { of, body } = await team(
    { Design: turns({ input: { result: "Half." } }, { input: { findings: [found] } }) },
    { submit_result: lead },
  );
  expect(of("Design").map(({ prompt }) => prompt.includes("Check the gateway."))).toEqual([false, true]);
  expect(body).toMatch(
    /The key changes\.\n\n\*\*Blocker\*\* · \[A retry.* · `src\/charge.ts:5`[\s\S]*\*\*Design\*\* wrote/,
  );
});
