import { tokensIn } from "../../src/common/tokens.ts";
import { seedLargeMemory } from "../../tests/memory/seed.ts";
import { runAction } from "../../tests/support/processes.ts";
import { AFTER, BEFORE } from "../../tests/support/shop.ts";
import { expectSuccess, type Row, startSetting } from "./setting.ts";

async function review(setting) {
  const { gh, model } = setting;
  const event = setting.pull().comment("/council");
  const [requests, calls, startedAt] = [gh.requests.length, model.calls.length, Date.now()];
  expectSuccess(await runAction(setting, event));
  return {
    time: Date.now() - startedAt,
    requests: gh.requests.length - requests,
    tokens: Math.max(...model.calls.slice(calls).map(({ sealedText }) => tokensIn(sealedText))),
  };
}

/** The same review with no memory, and then with 1,000 entries and 200 decisions. */
export async function memoryRows(): Promise<Row[]> {
  const setting = await startSetting({ before: BEFORE, after: { ...BEFORE, ...AFTER } });
  // The first run also pays for the stand-in's loading of GitHub's schemas.
  await review(setting);
  const without = await review(setting);
  seedLargeMemory(setting.repo);
  const large = await review(setting);
  await setting.close();
  const name = (what) => `1,000 entries and 200 decisions: ${what}`;
  const note = (key) => `${without[key]} and ${large[key]}`;
  const more = (key, what, goal) => ({
    name: name(what),
    measured: large[key] - without[key],
    unit: "",
    goal,
    note: note(key),
  });
  return [
    more("requests", "more requests", 12),
    more("tokens", "more tokens in the longest prompt", 4000),
    { name: name("time against none"), measured: large.time / without.time, unit: "×", note: `${note("time")} ms` },
  ];
}
