import { runAction } from "../../tests/support/processes.ts";
import { numberedLines } from "../../tests/support/shop.ts";
import { centsOf, expectSuccess, type Row, startSetting, treesOf } from "./setting.ts";

const BILLED = { outputTokens: 1000 };

async function measure(setting, event) {
  const { gh, model } = setting;
  const [requests, calls, startedAt] = [gh.requests.length, model.calls.length, Date.now()];
  expectSuccess(await runAction(setting, event));
  const made = model.calls.slice(calls);
  return {
    time: Date.now() - startedAt,
    requests: gh.requests.length - requests,
    cost: centsOf(made),
    uncached: centsOf(made, "uncachedCents"),
  };
}

export async function pushRows(): Promise<Row[]> {
  const trees = await treesOf("undici");
  const setting = await startSetting(trees, { pace: BILLED });
  const pull = setting.pull();
  const first = await measure(setting, pull.label("council"));
  const path = "lib/core/util.js";
  const second = await measure(setting, pull.push({ [path]: `${trees.after[path]}\nmodule.exports.version = 7\n` }));
  await setting.close();
  // By the time of a real push the first review's cache has expired, so the push is priced without it.
  const cents = Math.max(second.cost, second.uncached);
  if (cents === 0) throw new Error("The push was not reviewed.");
  return [
    {
      name: "undici: a one-file push against the first review",
      measured: cents / first.cost,
      unit: "× cost",
      goal: 1 / 3,
      note: `${cents.toFixed(1)} and ${first.cost.toFixed(1)} cents`,
    },
  ];
}

/** Pull requests collide in pairs, and every fifth depends on the one before. */
async function huddleOf(count: number) {
  const before = Object.fromEntries(
    Array.from({ length: count / 2 }, (_, index) => [`f${index}.js`, numberedLines(200)]),
  );
  const setting = await startSetting({ before, after: before }, { pace: BILLED });
  setting.gh.limits = { ...setting.gh.limits, perMinute: 80, perHour: 500 };
  for (let index = 0; index < count; index++) {
    const files = { [`f${Math.floor(index / 2)}.js`]: numberedLines(200).replace("= 50;", `= -${index};`) };
    setting.repo.pull({
      title: `Change ${index}`,
      branch: `b${index}`,
      files,
      body: index % 5 === 4 ? `Depends on #${index}` : "",
    });
  }
  const issue = setting.repo.issue({ title: "Order" });
  await measure(setting, issue.comment("/huddle --prs"));
  const path = await measure(setting, issue.comment("/huddle --yes"));
  const go = await measure(setting, issue.comment("/huddle --yes"));
  await setting.close();
  const told = setting.gh.notifications.filter(({ number }) => number !== issue.number).length;
  if (told !== count) throw new Error(`${told} of ${count} pull requests got a comment.`);
  return { path, go, limited: setting.gh.requests.filter(({ status }) => status === 403).length };
}

export async function prsRows(): Promise<Row[]> {
  const [ten, hundred] = [await huddleOf(10), await huddleOf(100)];
  const growth = (stage, key, unit): Row => ({
    name: `--prs ${stage}: ${key}, 100 against 10`,
    measured: hundred[stage][key] / ten[stage][key],
    unit: "×",
    goal: 10,
    note: `${Math.round(ten[stage][key])} and ${Math.round(hundred[stage][key])} ${unit}`,
  });
  return [
    growth("path", "requests", "requests"),
    growth("path", "time", "ms"),
    growth("path", "cost", "cents"),
    growth("go", "requests", "requests"),
    growth("go", "time", "ms"),
    { name: "--prs go: writes refused by GitHub's limits", measured: ten.limited + hundred.limited, unit: "", goal: 0 },
  ];
}
