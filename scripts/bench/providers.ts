import { PRICES, SEATS, THREE_VENDORS } from "../../tests/providers/configs.ts";
import { envFor } from "../../tests/stand-ins/model/credentials.ts";
import { runAction } from "../../tests/support/processes.ts";
import { expectSuccess, median, type Row, startSetting, treesOf } from "./setting.ts";

const RUNS = 5;

/** The first council is the one that the others are measured against. */
const COUNCILS = [
  { name: "Anthropic", provider: "anthropic", config: "", vendors: 1 },
  { name: "three vendors", provider: "anthropic", config: THREE_VENDORS + PRICES, vendors: 3, goal: 1.25 },
  { name: "Bedrock", provider: "bedrock", config: "", vendors: 1 },
  { name: "Vertex", provider: "vertex", config: "", vendors: 1 },
  { name: "Foundry", provider: "foundry", config: "", vendors: 1 },
];

async function timeReview(setting, { provider, vendors }) {
  const event = setting.pull().comment(SEATS);
  setting.model.calls.length = 0;
  const startedAt = Date.now();
  expectSuccess(await runAction(setting, event, { env: envFor(setting.model.url, provider) }));
  const ms = Date.now() - startedAt;
  const called = new Set(setting.model.calls.map((call) => call.provider));
  if (called.size !== vendors || !called.has(provider)) throw new Error(`The run called ${[...called]}.`);
  return ms;
}

/** The Action's own time with each council. They take turns, so that a busy machine slows all alike. */
export async function providerRows(): Promise<Row[]> {
  const trees = await treesOf("axios");
  const settings = await Promise.all(COUNCILS.map(({ config }) => startSetting(trees, { config })));
  const times = COUNCILS.map(() => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [index, council] of COUNCILS.entries()) times[index].push(await timeReview(settings[index], council));
  }
  await Promise.all(settings.map(({ close }) => close()));

  const [base, ...others] = times.map(median);
  return COUNCILS.slice(1).map(({ name, goal }, index) => ({
    name: `${name}: own time`,
    measured: others[index] / base,
    unit: "× Anthropic alone",
    goal,
    note: `${others[index]} ms against ${base} ms`,
  }));
}
