import { describe, expect, test } from "vitest";
import { bySeat, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();
const holds = (stance) => ({ input: { stance, findings: [] } });

describe.each([
  ["/6hats", "submit_contribution", "submit_summary", "Black hat"],
  ["/huddle --lenses Finance,Legal,Support --hats white", "submit_contribution", "submit_summary", "Legal"],
  ["/council --unstick", "submit_reframe", "submit_way_out", "Inverter"],
  ["/council --solve", "submit_solution", "submit_audit", "Solver 2"],
  ["/council --team", "submit_report", "submit_result", "Tests"],
])("the dissent of %s", (command, seats, chair, loner) => {
  async function run(lonersStance, chairsReply) {
    const answers = { [seats]: bySeat({ [loner]: holds(lonersStance), rest: holds("ship") }), [chair]: chairsReply };
    const { pull, deliver } = await start({ answers });
    const { dissent, stands } = (await deliver(pull().comment(command))).report.outcome;
    const all = stands.map(({ seat }) => seat);
    expect(all).toContain(loner);
    return { dissenters: dissent.map(({ seat }) => seat), all };
  }

  test("is the majority when the minority wins", async () => {
    const { dissenters, all } = await run("fix first", { input: { follows: ["Fix first."] } });
    expect(dissenters).toEqual(all.filter((seat) => seat !== loner));
  });

  test("is everyone when the chair follows nobody", async () => {
    const { dissenters, all } = await run("ship", { input: { follows: [] } });
    expect(dissenters).toEqual(all);
  });

  test("is nobody when all agree and the chair fails", async () => {
    expect((await run("ship", OVERLOADED)).dissenters).toEqual([]);
  });
});
