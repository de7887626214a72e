import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { sum } from "../../src/common/lists.ts";
import { dollars } from "../../src/common/text.ts";
import { MODES } from "../../src/modes/table.ts";
import { outcomeOf, problemsIn } from "./checks.ts";
import { successesIn } from "./gate.ts";
import { startPostgres } from "./postgres.ts";
import { soak } from "./run.ts";

const RESUME_SECONDS = 30;
const options = { seed: { type: "string", default: "1" }, logs: { type: "string" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const plan = {
  seed: Number(values.seed),
  events: 500,
  conversations: 50,
  installations: 5,
  kills: 10,
  timeoutMs: 900_000,
};

const DATABASES = {
  pglite: () => soak({ ...plan, workers: 1 }),
  async postgres() {
    const server = await startPostgres();
    return soak({ ...plan, workers: 3, databaseUrl: server.url }).finally(server.stop);
  },
};

const tally = (names: string[]) =>
  [...new Set(names)].map((name) => `${names.filter((each) => each === name).length} ${name}`).join(", ");

/** Prints the figures, and gives what is wrong. */
function report(evidence): string[] {
  const { commands, calls, steps, requests, faults, resumes, ledgerCents, gateLog } = evidence;
  const outcomes = commands.flatMap(({ answers }) => answers.map(outcomeOf));
  const modes = outcomes.filter(({ end }) => end === "verdict").map(({ mode }) => mode);
  const journaled = steps.filter(({ call }) => call !== null).length;
  const limited = requests.filter(({ status }) => status === 403).length;
  const slowest = Math.max(0, ...resumes);
  console.log(`  ${commands.length} commands: ${tally(outcomes.map(({ end }) => end))}
  verdicts: ${tally(modes)}
  ${calls.length} model calls: ${faults.model} made to fail, ${calls.filter((call) => call.finished).length} finished, ${journaled} of those journaled
  ${requests.length} GitHub requests: ${faults.github} made to fail, ${limited} over a rate limit
  ${gateLog.heads.length} gated heads: ${new Set(successesIn(requests).map(({ path }) => path)).size} passed
  ${plan.kills} kills: ${resumes.length} runs resumed, the slowest after ${slowest.toFixed(1)} s
  ledger ${dollars(ledgerCents)}, bill ${dollars(sum(calls.map(({ cents }) => cents)))}`);
  return [
    ...problemsIn(evidence),
    ...MODES.filter(({ name }) => !modes.includes(name)).map(({ name }) => `the mode ${name} gave no verdict`),
    ...(resumes.length === 0 ? ["no kill hit a run"] : []),
    ...(slowest > RESUME_SECONDS ? [`a run took over ${RESUME_SECONDS} s to resume`] : []),
  ];
}

// Exiting is what stops the workers and PostgreSQL.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

for (const name of positionals.length ? positionals : Object.keys(DATABASES)) {
  if (!Object.hasOwn(DATABASES, name))
    throw new Error("Usage: npm run soak -- [pglite] [postgres] [--seed N] [--logs PREFIX]");
  console.log(`${name}, seed ${plan.seed}`);
  const startedAt = Date.now();
  const evidence = await DATABASES[name]();
  if (values.logs) writeFileSync(`${values.logs}-${name}.log`, evidence.logs.join("\n"));
  const problems = report(evidence);
  for (const problem of problems) console.log(`  PROBLEM: ${problem}`);
  console.log(`  ${problems.length ? "FAILED" : "passed"} in ${Math.round((Date.now() - startedAt) / 1000)} s`);
  if (problems.length) process.exitCode = 1;
}
