import { setTimeout as sleep } from "node:timers/promises";
import { Failure, Interrupted } from "../common/failure.ts";
import { dollars } from "../common/text.ts";
import { LEAST_CENTS } from "../pipeline/6-cap-spending.ts";
import type { Database, Sql } from "./database.ts";

const LOOK_EVERY_MS = 500;
const LOOKS = 60;

export type Account = { job: string; installation: number };

/** Holds cents for a job. Gives nothing when only other jobs' holds are in the way. */
function hold(
  database: Database,
  { job, installation }: Account,
  wanted: number,
  budget: number,
): Promise<number | undefined> {
  const month = new Date().toISOString().slice(0, 7);
  return database.transaction(async (sql) => {
    await sql("select pg_advisory_xact_lock(hashtext('council ledger'), hashtext($1))", [String(installation)]);
    const [{ spent, held } = { spent: 0, held: 0 }] = await sql<{ spent: number; held: number }>(
      `select sum(spent_cents) as spent, sum(case when job = $3 then 0 else held_cents end) as held
       from council.ledger where installation = $1 and month = $2 group by month`,
      [installation, month, job],
    );
    const left = budget - spent;
    if (left < Math.min(wanted, LEAST_CENTS)) {
      throw new Failure(
        `Not reviewed: ${dollars(spent)} of this installation's ${dollars(budget)} a month is spent.`,
        "Wait for next month, or ask whoever runs this App to raise `COUNCIL_BUDGET_PER_MONTH`.",
      );
    }
    const cents = Math.min(wanted, left);
    // Less than a cent is what sums of fractions leave over.
    if (held >= 0.01 && cents > left - held) return undefined;
    await sql(
      `insert into council.ledger (job, installation, month, held_cents) values ($1, $2, $3, $4)
       on conflict (job) do update set month = $3, held_cents = $4`,
      [job, installation, month, cents],
    );
    return cents;
  });
}

/** The cents that a job may spend of a month's budget. It waits for others' holds, as most of each comes back. */
export async function grant(
  database: Database,
  account: Account,
  wanted: number,
  budget: number,
  signal: AbortSignal,
): Promise<number> {
  for (let look = 0; look < LOOKS; look++) {
    const cents = await hold(database, account, wanted, budget);
    if (cents !== undefined) return cents;
    await sleep(LOOK_EVERY_MS, undefined, { signal });
  }
  // The job that holds the money may be waiting for this one's worker.
  throw new Interrupted("Other runs hold what is left of the month's budget.");
}

export async function charge(sql: Sql, job: string, cents: number): Promise<void> {
  await sql(
    "update council.ledger set spent_cents = spent_cents + $2, held_cents = greatest(held_cents - $2, 0) where job = $1",
    [job, cents],
  );
}

export async function release(sql: Sql, job: string): Promise<void> {
  await sql("update council.ledger set held_cents = 0 where job = $1", [job]);
}

export async function spentBy(sql: Sql, job: string): Promise<number | undefined> {
  const [row] = await sql<{ cents: number }>("select spent_cents as cents from council.ledger where job = $1", [job]);
  return row?.cents;
}
