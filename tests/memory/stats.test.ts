import { expect, test } from "vitest";
import { restore } from "../fixtures/restore.ts";
import { finds, saysFixed } from "../support/gate.ts";
import { runCli } from "../support/processes.ts";
import { AFTER, finding } from "../support/shop.ts";
import { reviewerFinds, useWorlds } from "../support/world.ts";

const start = useWorlds();
const stats = (world, ...args) => runCli(world, ["stats", "--repo", "acme/shop", ...args]);
const counts = (some) => ({ raised: 0, fixed: 0, dismissed: 0, conceded: 0, open: 0, folded: 0, ...some });

async function reviewed(world, severity) {
  Object.assign(world.answers, finds(finding({ severity })));
  const pull = world.pull();
  const { standing } = await world.deliver(pull.comment("/council"));
  return { pull, id: standing.findings[0].id };
}

test("adds up the cost, and what became of each finding", async () => {
  const world = await start();
  const [fixed, dismissed, conceded] = [
    await reviewed(world, "blocker"),
    await reviewed(world, "concern"),
    await reviewed(world, "concern"),
  ];
  await reviewed(world, "blocker");
  await world.deliver(dismissed.pull.comment(`/council --dismiss ${dismissed.id}`, "bob"));
  world.answers.submit_reply = { input: { stand: "concedes" } };
  await world.deliver(conceded.pull.reply(conceded.pull.threads[0], "/council Sure?", "bob"));
  const quote = "    const key = order.id;";
  fixed.pull.push({ "src/charge.ts": AFTER["src/charge.ts"].replace(finding().quote, quote) });
  Object.assign(world.answers, { submit_review: reviewerFinds(), submit_synthesis: saysFixed("src/charge.ts", quote) });
  await world.deliver(fixed.pull.comment("/council"));
  fixed.pull.close();
  world.issue().comment("Council never came here.");

  const calls = world.model.calls.length;
  const [json, text] = await Promise.all([stats(world, "--json"), stats(world)]);
  const all = counts({ raised: 4, fixed: 1, dismissed: 1, conceded: 1, open: 1 });
  expect(JSON.parse(json.stdout)).toMatchObject({
    conversations: 4,
    runs: 6,
    dollars: expect.closeTo(world.model.calls.reduce((total, { cents }) => total + cents, 0) / 100, 3),
    findings: all,
    bySeverity: {
      blocker: counts({ raised: 2, fixed: 1, open: 1 }),
      concern: counts({ raised: 2, dismissed: 1, conceded: 1 }),
    },
    bySeat: { Reviewer: all },
    byAgreement: { "1 of 3": all },
  });
  expect(text.stdout).toMatch(/Raised\W+Fixed\W+Dismissed\W+Conceded.*blocker\W+2\W+1\W+0\W+0\W+1/s);
  expect(world.model.calls).toHaveLength(calls);
  const later = JSON.parse((await stats(world, "--json", "--since", "2999-01-01")).stdout);
  expect(later).toMatchObject({ runs: 0, dollars: 0, findings: counts() });
});

test("believes only the account that it is given, and counts what 0.1.0 recorded", async () => {
  const world = await start();
  const { fullName } = restore(world.gh, "0.1.0/withdrawn", "council[bot]");
  const run = (...args) => runCli(world, ["stats", "--repo", fullName, "--since", "2020-01-01", ...args]);
  expect((await run()).stdout).toContain("recorded no run");
  expect(JSON.parse((await run("--account", "council[bot]", "--json")).stdout).byAgreement).toEqual({
    "not recorded": counts({ raised: 2, conceded: 1, open: 1 }),
  });
});

test.each([
  [["--since", "2027-02-30"], "neither a length of time nor a date"],
  [["--repo", "shop"], "OWNER/REPO"],
])("refuses %j before any request", async (args, cause) => {
  const world = await start();
  expect(await stats(world, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(world.gh.requests).toEqual([]);
});
