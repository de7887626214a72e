import { setTimeout as sleep } from "node:timers/promises";
import { plausible } from "../../tests/support/plausible.ts";
import { runAction } from "../../tests/support/processes.ts";
import { centsOf, expectSuccess, type Row, startSetting, treesOf } from "./setting.ts";

const PACE = { firstTokenMs: 500, tokensPerSecond: 100, outputTokens: 1000 };
const CALL_MS = PACE.firstTokenMs + (1000 * PACE.outputTokens) / PACE.tokensPerSecond;
const GRACE_SECONDS = 5;
/** Runs overlap to keep the benchmark short, and start apart so that they do not compete for the processor. */
const STAGGER_MS = 2500;
const LENSES = "--lenses a,b,c";

/** Each command, with the longest chain of calls that its mode needs. The longest go first. */
const CHAINS = {
  [`/huddle ${LENSES} --mode team`]: 17,
  [`/huddle ${LENSES}`]: 12,
  "/huddle --size 13": 12,
  "/council --decompose --brainstorm --stress": 7,
  "/council --brainstorm --team": 5,
  "/council --think": 4,
  "/council --debate": 3,
  "/council --brainstorm": 3,
  "/council --solve": 3,
  "/council --decompose": 3,
  "/council --unstick": 3,
  "/council --analyze": 3,
  "/council --team": 3,
  "/council": 2,
  "/6hats": 2,
};

/** These need a thread of their own kind, or a run before them. */
const SPECIAL = {
  "/council --decided": [
    1,
    async ({ repo }) => repo.issue({ title: "Which?" }).comment("/council --decided This one."),
  ],
  "/council in a thread": [
    1,
    async ({ pull }) => pull().startThread({ path: "lib/adapters/fetch.js", line: 1, body: "/council why?" }),
  ],
  "/council --plain": [1, (setting) => after(setting, setting.pull(), "/council", "/council --plain")],
  "/huddle --prs, the path": [
    2,
    (setting) =>
      setting.pull() && after(setting, setting.repo.issue({ title: "Order" }), "/huddle --prs", "/huddle --yes"),
  ],
};

async function after(setting, thread, first, second) {
  expectSuccess(await runAction(setting, thread.comment(first)));
  return thread.comment(second);
}

async function paced(trees, index, eventOf, answer = undefined) {
  await sleep(index * STAGGER_MS);
  const setting = await startSetting(trees, {
    config: `budget: { per_run: 20 }\nhuddle: { grace_seconds: ${GRACE_SECONDS} }`,
  });
  const event = await eventOf(setting);
  Object.assign(setting.model, { pace: PACE }, answer && { answer });
  const startedAt = Date.now();
  const result = await runAction(setting, event);
  const ms = Date.now() - startedAt;
  expectSuccess(result);
  await setting.close();
  return { ms, calls: setting.model.calls, gaps: JSON.parse(result.outputs.report).gaps };
}

const commented =
  (command) =>
  async ({ pull }) =>
    pull().comment(command);

export async function modeRows(): Promise<Row[]> {
  const trees = await treesOf("axios");
  const runs = [
    ...Object.entries(CHAINS).map(([command, chain]) => [command, [chain, commented(command)]]),
    ...Object.entries(SPECIAL),
  ];
  const short = commented(`/huddle ${LENSES} --hats white`);
  let first = true;
  const stallsOnce = (call) => {
    const stall = first;
    first = false;
    return stall ? { stall: true } : plausible(call);
  };
  const [results, smooth, stalled] = await Promise.all([
    Promise.all(runs.map(([, [, eventOf]], index) => paced(trees, index, eventOf))),
    paced(trees, runs.length, short),
    paced(trees, runs.length + 1, short, stallsOnce),
  ]);

  const rows = runs.map(([name, [chain]], index): Row => {
    const { ms, calls, gaps } = results[index];
    if (gaps.length) throw new Error(`${name} did not run its whole course: ${gaps[0].why}`);
    const own = calls.filter(({ usage }) => usage.output_tokens === PACE.outputTokens);
    return {
      name,
      measured: ms / (chain * CALL_MS),
      unit: "× chain",
      goal: 1.15,
      note: `${own.length} calls, ${chain} in a row, $${(centsOf(own) / 100).toFixed(2)}`,
    };
  });
  const { calls } = results[1];
  return [
    ...rows,
    {
      name: "3 × 5 huddle: cost against no cache",
      measured: (100 * centsOf(calls)) / centsOf(calls, "uncachedCents"),
      unit: "%",
      goal: 40,
    },
    {
      name: "a stalled member: delay",
      measured: (stalled.ms - smooth.ms) / (1000 * GRACE_SECONDS),
      unit: "× grace",
      goal: 1,
      note: "the one that writes the cache stalls",
    },
  ];
}
