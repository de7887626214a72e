import { printTable } from "../stage.ts";
import type { Case } from "./cases.ts";
import { isJudged, type Results } from "./results.ts";
import { score, type Trial } from "./score.ts";

const COLUMNS = ["Findings", "Blockers", "Must-fix found", "Noise", "Labels found", "F1", "Median calls", "Mean cost"];

function cellsOf(trials: Trial[]): (string | number)[] {
  const { findings, blockers, mustFix, noise, labels, f1, medianCalls, meanDollars } = score(trials);
  const points = labels[1] > 0 ? (100 * f1).toFixed(1) : "-";
  const cost = `$${meanDollars.toFixed(2)}`;
  return [findings, blockers, mustFix.join(" of "), noise, labels.join(" of "), points, medianCalls, cost];
}

/** Throws for a missing review or grade: arms compare only on the same cases. */
function loadTrial(results: Results, arm: string, { id, labels }: Case): Trial {
  const review = results.loadReview(arm, id);
  if (!review) throw new Error(`${arm} has no review of ${id}. Run it, or choose other arms with --arms.`);
  const defects = results.loadDefects(id);
  if (!review.findings.every((finding) => isJudged(finding, defects)))
    throw new Error(`The review of ${id} by ${arm} has not been judged.`);
  return { review, defects, labels: labels.length };
}

/** Prints each case, and then each arm's totals. */
export function printScores(results: Results, arms: string[], cases: Case[]): void {
  if (arms.length === 0) throw new Error("There is no review to score.");
  const trials = (arm: string, chosen: Case[]) => chosen.map((testCase) => loadTrial(results, arm, testCase));
  const rows = cases.flatMap((testCase) => arms.map((arm) => [testCase.id, arm, ...cellsOf(trials(arm, [testCase]))]));
  const totals = arms.map((arm) => [`All ${cases.length}`, arm, ...cellsOf(trials(arm, cases))]);
  printTable([["Case", "Arm", ...COLUMNS], ...rows, [], ...totals]);
}
