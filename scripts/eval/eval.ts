import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/common/failure.ts";
import { type Case, casesNamed } from "./cases.ts";
import { inCheckout } from "./checkout.ts";
import { reviewByCouncil } from "./council.ts";
import { judge } from "./judge.ts";
import { isJudged, openResults, type Results, type Review } from "./results.ts";
import { reviewAlone } from "./reviewer.ts";
import { printScores } from "./tables.ts";

const USAGE = `Usage: npm run eval -- STAGE CASES... --out DIR [options]

CASES are sets (tune, report, clean) or the ids of cases. A stage skips what DIR already holds.

Stages
  council    Review with a built CLI
  reviewer   Review with one deep seat and no chair
  judge      Grade the findings of every arm, blind
  score      Print the figures

Options
  --name NAME    Save the reviews as this arm. By default, the stage's name
  --cli FILE     The build to run. By default, dist/cli/council.js
  --clones DIR   Holds clones as OWNER/NAME. What is missing is fetched from GitHub
  --arms A,B     Score only these arms`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    name: { type: "string" },
    cli: { type: "string", default: "dist/cli/council.js" },
    clones: { type: "string", default: join(tmpdir(), "council-clones") },
    arms: { type: "string" },
  },
});
const [stage, ...names] = positionals;

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

/** Works on all cases at once. One that fails saves nothing, and does not stop the others. */
async function forEachCase(cases: Case[], work: (testCase: Case) => Promise<string>): Promise<void> {
  async function attempt(testCase: Case): Promise<void> {
    try {
      console.log(`${testCase.id}: ${await work(testCase)}`);
    } catch (error) {
      fail(`${testCase.id} failed: ${messageOf(error)}`);
    }
  }
  await Promise.all(cases.map(attempt));
}

async function reviewCase(results: Results, testCase: Case, review: (cwd: string) => Promise<Review>) {
  const arm = options.name ?? stage;
  if (results.loadReview(arm, testCase.id)) return "already reviewed";
  const done = await inCheckout(testCase, options.clones, review);
  results.saveReview(arm, testCase.id, done);
  return `${done.findings.length} findings in ${done.calls} calls`;
}

/** A new finding has the whole case judged again, so that all arms are graded and grouped in one request. */
async function judgeCase(results: Results, testCase: Case) {
  const { id, labels } = testCase;
  const findings = results.listArms().flatMap((arm) => results.loadReview(arm, id)?.findings ?? []);
  const earlier = results.loadDefects(id);
  if (findings.every((finding) => isJudged(finding, earlier))) return "nothing new to judge";
  const defects = await inCheckout(testCase, options.clones, (cwd) => judge(cwd, labels, findings));
  results.saveDefects(id, defects);
  return `${findings.length} findings in ${defects.length} groups`;
}

const STAGES: Record<string, (results: Results, cases: Case[]) => Promise<void> | void> = {
  council: (results, cases) =>
    forEachCase(cases, (each) => reviewCase(results, each, (cwd) => reviewByCouncil(cwd, resolve(options.cli)))),
  reviewer: (results, cases) => forEachCase(cases, (each) => reviewCase(results, each, reviewAlone)),
  judge: (results, cases) => forEachCase(cases, (each) => judgeCase(results, each)),
  score: (results, cases) => printScores(results, options.arms?.split(",") ?? results.listArms(), cases),
};

try {
  if (!Object.hasOwn(STAGES, stage) || names.length === 0 || !options.out) throw new Error(USAGE);
  await STAGES[stage](openResults(options.out), casesNamed(names));
} catch (error) {
  fail(messageOf(error));
}
