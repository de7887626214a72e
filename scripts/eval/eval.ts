import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { centsFor, PRICES } from "../../src/model/catalog.ts";
import { grounded } from "../../src/report/findings.ts";
import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { deliver, liveModel, PATIENT, printTable, seatIn, treeChange } from "../stage.ts";
import { changeOf } from "./change.ts";
import { judge } from "./judge.ts";
import { bugsFound, score } from "./score.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string" }, save: { type: "string" }, parallel: { type: "string", default: "4" } },
});
const cases = JSON.parse(readFileSync(new URL("./cases.json", import.meta.url), "utf8")).filter(
  ({ id, split }) => (positionals.length === 0 || positionals.includes(id)) && (values.split ?? split) === split,
);
if (!process.env.ANTHROPIC_API_KEY || cases.length === 0) {
  console.error(
    "Usage: ANTHROPIC_API_KEY=… npm run eval -- [case ids] [--split tune|report] [--parallel N] [--save FOLDER]",
  );
  process.exit(1);
}

const gh = await startGitHub();
gh.limits = { ...gh.limits, perMinute: 10_000, perHour: 10_000 };
const live = liveModel();
const serious = ({ severity }) => severity !== "nit";

/** The Reviewer answers blind, so its part of the council's run is what one reviewer alone would give, on the same draw. */
async function trial(testCase) {
  const { before, after } = await changeOf(testCase);
  const repo = gh.repo(`eval/${testCase.id}`, { ...before, ...PATIENT });
  const pull = repo.pull({ title: testCase.title, body: "", files: treeChange(before, after) });
  const alone = { findings: [], cents: 0 };
  async function model(request, options) {
    const reply = await live(request, options);
    if (seatIn(request) === "Reviewer") {
      alone.cents += centsFor(PRICES[request.model], reply.usage);
      const findings = reply.content?.find(({ name }) => name === "submit_review")?.input.findings;
      alone.findings = findings?.map((finding) => ({ ...finding, text: finding.problem })) ?? alone.findings;
    }
    return reply;
  }

  const { report, notice } = await deliver(gh, pull.comment("/council"), { model });
  if (!report?.outcome) throw new Error(`${testCase.id}: ${notice}`);
  const [council, single] = [grounded(report), alone.findings].map((findings) => findings.filter(serious));
  const matches = await judge(live, testCase.bugs, [...council, ...single]);
  const arm = (findings, more) => ({
    bugs: testCase.bugs.length,
    blockers: findings.filter(({ severity }) => severity === "blocker").length,
    ...more,
  });
  if (values.save) {
    mkdirSync(values.save, { recursive: true });
    const bodies = [...pull.reviews, ...pull.threads.flatMap(({ comments }) => comments)].map(({ body }) => body);
    writeFileSync(join(values.save, `${testCase.id}.md`), bodies.join("\n\n---\n\n"));
  }
  return {
    id: testCase.id,
    council: arm(council, {
      matches: matches.slice(0, council.length),
      threads: pull.threads.length,
      cents: report.minutes.cents,
    }),
    single: arm(single, { matches: matches.slice(council.length), threads: single.length, cents: alone.cents }),
  };
}

const limit = pLimit(Number(values.parallel));
const settled = await Promise.allSettled(cases.map((testCase) => limit(trial, testCase)));
await gh.close();
const results = settled.flatMap(({ value }) => value ?? []);
for (const { reason } of settled.filter(({ status }) => status === "rejected")) {
  console.error(`Not scored. ${reason.message}`);
  process.exitCode = 1;
}

const cell = (arm) => `${bugsFound(arm)} found in ${arm.matches.length} findings, ${arm.blockers} blocking`;
printTable([
  ["Case", "Bugs", "Council", "Single seat"],
  ...results.map(({ id, council, single }) => [id, council.bugs, cell(council), cell(single)]),
]);
console.log();
const share = ([part, whole]) => `${part}/${whole}${whole ? ` (${Math.round((100 * part) / whole)}%)` : ""}`;
printTable([
  ["", "Recall", "Precision", "Clean changes blocked", "Threads a review", "Cents a review"],
  ...["council", "single"].map((name) => {
    const { recall, precision, cleanBlocked, threads, cents } = score(results.map((result) => result[name]));
    return [name, share(recall), share(precision), share(cleanBlocked), threads.toFixed(1), cents.toFixed(2)];
  }),
]);
