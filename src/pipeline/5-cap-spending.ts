import { digest } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import { sum } from "../common/lists.ts";
import { count, dollars } from "../common/text.ts";
import type { Config } from "../config/schema.ts";
import type { Spending } from "../state/schema.ts";
import { type Answer, failureAnswer, plainAnswer } from "./answer.ts";
import type { Job } from "./job.ts";
import type { Operator } from "./services.ts";

/** Less than this would not seat a deep seat and a chair. */
export const LEAST_CENTS = 60;
const DAY_MS = 86_400_000;

/** The automatic runs since a person last gave a command. */
const unaskedRuns = (runs: Spending[]): Spending[] => runs.slice(runs.findLastIndex(({ auto }) => !auto) + 1);

/** What is left of the day's budget. A run that was killed could not say what it spent, so it counts at its cap. */
function centsLeftToday(runs: Spending[], { per_day }: Config["budget"]): number {
  const today = runs.filter(({ at }) => Date.now() - Date.parse(at) < DAY_MS);
  const spent = sum(today.map(({ ended, cents, capCents }) => (ended ? cents : Math.max(cents, capCents))));
  const left = per_day * 100 - spent;
  if (spent === 0 || left >= LEAST_CENTS) return left;

  const unfinished = today.filter(({ ended }) => !ended).length;
  const assumed = unfinished > 0 ? `, counting ${count(unfinished, "run")} that never ended at the full cap` : "";
  throw new Failure(
    `Not reviewed: ${dollars(spent)} of this conversation's ${dollars(per_day * 100)} a day is spent${assumed}.`,
    "Wait, or raise `budget.per_day` in `.github/council.yml`.",
  );
}

/** What a job may spend, or the answer that it gets instead. */
export async function capSpending(
  job: Job,
  allRuns: Spending[],
  config: Config,
  operator: Operator | undefined,
): Promise<{ capCents: number } | Answer> {
  // A job that starts over is not held against itself. What it had spent comes off its cap.
  const runs = allRuns.filter(({ run }) => run !== job.run);
  const unasked = unaskedRuns(runs);
  if (job.auto && unasked.length >= config.auto_reviews) {
    const text = `Automatic reviews have paused after ${unasked.length}. Comment \`/council\` to review the latest commit and resume them.`;
    return plainAnswer(`paused-${unasked[0]?.run}`, text);
  }
  try {
    const wanted = Math.min(config.budget.per_run * 100, centsLeftToday(runs, config.budget));
    const outsider = job.forOutsider ? { capCents: (config.auto?.outsiders ?? 0) * 100 } : undefined;
    return { capCents: (await operator?.grant(wanted, { outsider })) ?? wanted };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // Pushes hear of it once, until a run has been made again.
    return failureAnswer(job.auto ? `spent-${digest(runs.at(-1)?.run)}` : job.run, error);
  }
}
