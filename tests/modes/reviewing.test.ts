import { describe, expect, test } from "vitest";
import { finding } from "../support/shop.ts";
import { bySeat, keepsAll, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();
const nothing = { input: { findings: [] } };
const CLEAN = { submit_contribution: nothing, submit_report: nothing, submit_reframe: nothing };
const LENSES = "--lenses Finance,Legal,Support";
const mostDrop = (survivor) => bySeat({ [survivor]: nothing, rest: OVERLOADED });
const under = (hat, reply) => (call) => (call.prompt.includes(`Wear the ${hat} hat`) ? reply(call) : nothing);

/** A pull request whose label runs `command`. */
async function labelled(command, answers = {}) {
  const config = `labels: { review: "${command}" }\nbudget: { per_run: 100 }`;
  const world = await start({ config, answers: { ...CLEAN, ...answers } });
  const request = world.pull();
  const { report } = await world.deliver(request.label("review"));
  return { ...world, request, report };
}

describe("a label's run counts as reading the change", () => {
  const sendsBack = { input: { send_back: "Voice-A", follow_up: "Look again." } };
  const failsLater = ({ turn }) => (turn === 0 ? nothing : OVERLOADED);

  test.each([
    ["/6hats", "submit_contribution", {}],
    [`/huddle ${LENSES} --hats red`, "submit_contribution", {}],
    ["/council --unstick --stress", "submit_reframe", { submit_attack: OVERLOADED }],
    ["/council --team", "submit_report", { submit_result: sendsBack, submit_report: failsLater }],
  ])("%s, since every seat was asked for defects, whatever fails later", async (command, shape, answers) => {
    const { report, calls } = await labelled(command, answers);
    expect(report.standing.state).toBe("passed");
    for (const { text } of calls(shape)) expect(text).toContain("A finding is a defect that this change causes");
  });

  test("when seats drop out of a phase that seeks no defects", async () => {
    const answers = { submit_contribution: under("Green", mostDrop("Legal")) };
    const { report } = await labelled(`/huddle ${LENSES} --hats white,green`, answers);
    expect(report.standing.state).toBe("passed");
  });

  test.each([
    ["/6hats", { submit_contribution: mostDrop("Black hat") }],
    [`/huddle ${LENSES} --hats white,black`, { submit_contribution: under("Black", mostDrop("Legal")) }],
    ["/council --unstick", { submit_reframe: mostDrop("Inverter") }],
    ["/council --team", { submit_report: mostDrop("Design") }],
  ])("but not %s when most seats dropped out", async (command, answers) => {
    const { report } = await labelled(command, answers);
    expect(report.standing).toMatchObject({ state: "unreviewed", unread: [{ why: "too few seats answered" }] });
  });
});

describe.each([
  ["/6hats", "submit_contribution", "submit_summary", "stance"],
  ["/council --unstick", "submit_reframe", "submit_way_out", "on_change"],
  ["/council --team", "submit_report", "submit_result", "stance"],
])("%s on a pull request", (command, seats, chair, stanceField) => {
  test("a seat's blocker blocks, and the next run's chair is shown it", async () => {
    const answers = { [seats]: { input: { findings: [finding()] } }, [chair]: keepsAll };
    const world = await labelled(command, answers);
    expect(world.report.standing.state).toBe("blocked");
    world.answers[seats] = nothing;
    await world.deliver(world.request.comment(command));
    expect(world.calls(chair).map(({ prompt }) => prompt.includes("<earlier_finding id="))).toEqual([false, true]);
  });

  test.each([
    ["rethink", true],
    ["ship", false],
  ])("when all say %s, it objects: %s", async (stance, objects) => {
    const { report } = await labelled(command, { [seats]: { input: { findings: [], [stanceField]: stance } } });
    expect(report.outcome.objects).toBe(objects);
  });
});
