import { digest } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import { count, dollars } from "../common/text.ts";
import type { Config } from "../config/schema.ts";
import type { History } from "../state/history.ts";
import { type Answer, refusal } from "./4-plan-jobs.ts";
import type { Job } from "./5-gather-input.ts";
import type { Operator } from "./services.ts";

/** Less than this would not seat a chair. */
export const LEAST_CENTS = 40;

/** What a job may spend, or the answer that it gets instead. */
export async function allowance(
  job: Job,
  history: History,
  config: Config,
  operator: Operator | undefined,
): Promise<{ capCents: number } | Answer> {
  const { autoRuns, today } = history;
  if (job.auto && autoRuns.length >= config.auto_reviews) {
    const notice = `Automatic reviews have paused after ${autoRuns.length}. Comment \`/council\` to review the latest commit and resume them.`;
    return { id: `paused-${autoRuns[0]?.run}`, blocks: [notice], notice };
  }
  const { per_run, per_day } = config.budget;
  const left = per_day * 100 - today.cents;
  try {
    if (today.cents > 0 && left < LEAST_CENTS) {
      const assumed = today.unfinished
        ? `, counting ${count(today.unfinished, "run")} that never ended at the full cap`
        : "";
      const cause = `Not reviewed: ${dollars(today.cents)} of this thread's ${dollars(per_day * 100)} a day is spent${assumed}.`;
      throw new Failure(cause, "Wait, or raise `budget.per_day` in `.github/council.yml`.");
    }
    const wanted = Math.min(per_run * 100, left);
    return { capCents: (await operator?.grant(wanted)) ?? wanted };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // Pushes hear of it once, until a run has been made again.
    return refusal(job.auto ? `spent-${digest(history.runs.at(-1)?.run)}` : job.run, error);
  }
}
