import { setTimeout as sleep } from "node:timers/promises";
import { Failure, Interrupted } from "../../common/failure.ts";
import { dollars } from "../../common/text.ts";
import { LEAST_CENTS } from "../../pipeline/5-cap-spending.ts";
import type { Database, Sql } from "../db/database.ts";
import { hold, type LedgerEntry, readMonthTotals, readOutsiderTotals, type Totals } from "./ledger.ts";

const LOOK_EVERY_MS = 500;
const LOOKS = 60;

export type Application = {
  job: string;
  installation: number;
  wantedCents: number;
  monthCents: number;
  /** For a run on an outsider's pull request, the repository's cap on those in a day. */
  outsider?: { repository: string; capCents: number } | undefined;
};

type Budget = Totals & { cap: number; name: string; fix: string };

async function readBudgets(sql: Sql, entry: LedgerEntry, { monthCents, outsider }: Application): Promise<Budget[]> {
  const month: Budget = {
    ...(await readMonthTotals(sql, entry)),
    cap: monthCents,
    name: `this installation's ${dollars(monthCents)} a month`,
    fix: "Wait for next month, or ask whoever runs this App to raise `COUNCIL_BUDGET_PER_MONTH`.",
  };
  if (!outsider) return [month];
  const day: Budget = {
    ...(await readOutsiderTotals(sql, entry)),
    cap: outsider.capCents,
    name: `this repository's ${dollars(outsider.capCents)} a day for outsiders' pull requests`,
    fix: "Someone with write access can comment `/council`, or raise `auto.outsiders` in `.github/council.yml`.",
  };
  return [month, day];
}

const leftOf = ({ cap, spent }: Budget): number => cap - spent;

/** Less than a cent is what sums of fractions leave over. */
const isHeldByOthers = (budget: Budget, cents: number): boolean =>
  budget.held >= 0.01 && cents > leftOf(budget) - budget.held;

/** Gives nothing when only other jobs' holds are in the way. */
function tryToHold(database: Database, application: Application): Promise<number | undefined> {
  const { job, installation, wantedCents, outsider } = application;
  const entry = { job, installation, outsiderRepository: outsider?.repository };
  return database.transaction(async (sql) => {
    await sql("select pg_advisory_xact_lock(hashtext('council ledger'), hashtext($1))", [String(installation)]);
    const budgets = await readBudgets(sql, entry, application);
    const usedUp = budgets.find((budget) => leftOf(budget) < Math.min(wantedCents, LEAST_CENTS));
    if (usedUp) throw new Failure(`Not reviewed: ${dollars(usedUp.spent)} of ${usedUp.name} is spent.`, usedUp.fix);

    const cents = Math.min(wantedCents, ...budgets.map(leftOf));
    if (budgets.some((budget) => isHeldByOthers(budget, cents))) return undefined;
    await hold(sql, entry, cents);
    return cents;
  });
}

/** The cents that a job may spend within every budget. It waits for others' holds, as most of each comes back. */
export async function grant(database: Database, application: Application, signal: AbortSignal): Promise<number> {
  for (let look = 0; look < LOOKS; look++) {
    const cents = await tryToHold(database, application);
    if (cents !== undefined) return cents;
    await sleep(LOOK_EVERY_MS, undefined, { signal });
  }
  // The job that holds the money may be waiting for this one's worker.
  throw new Interrupted("Other runs hold what is left of the budget.");
}
