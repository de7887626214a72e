import type { Sql } from "../db/database.ts";

/** What a group of jobs has spent, and what those other than the asking one still hold. */
export type Totals = { spent: number; held: number };

/** A job's row. `outsiderRepository` is set when it reviews an outsider's pull request there. */
export type LedgerEntry = { job: string; installation: number; outsiderRepository?: string | undefined };

const thisMonth = (): string => new Date().toISOString().slice(0, 7);

async function readTotals(sql: Sql, job: string, condition: string, values: unknown[]): Promise<Totals> {
  const [totals] = await sql<Totals>(
    `select coalesce(sum(spent_cents), 0) as spent, coalesce(sum(held_cents) filter (where job <> $1), 0) as held
     from council.ledger where ${condition}`,
    [job, ...values],
  );
  return totals as Totals;
}

export const readMonthTotals = (sql: Sql, { job, installation }: LedgerEntry): Promise<Totals> =>
  readTotals(sql, job, "installation = $2 and month = $3", [installation, thisMonth()]);

export const readOutsiderTotals = (sql: Sql, { job, outsiderRepository }: LedgerEntry): Promise<Totals> =>
  readTotals(sql, job, "outsider_repository = $2 and outsider_at > now() - interval '24 hours'", [outsiderRepository]);

export async function hold(
  sql: Sql,
  { job, installation, outsiderRepository }: LedgerEntry,
  cents: number,
): Promise<void> {
  await sql(
    `insert into council.ledger (job, installation, month, held_cents) values ($1, $2, $3, $4)
     on conflict (job) do update set month = $3, held_cents = $4`,
    [job, installation, thisMonth(), cents],
  );
  if (!outsiderRepository) return;
  await sql("update council.ledger set outsider_repository = $2, outsider_at = now() where job = $1", [
    job,
    outsiderRepository,
  ]);
}

export async function charge(sql: Sql, job: string, cents: number): Promise<void> {
  await sql(
    "update council.ledger set spent_cents = spent_cents + $2, held_cents = greatest(held_cents - $2, 0) where job = $1",
    [job, cents],
  );
}

export async function releaseHold(sql: Sql, job: string): Promise<void> {
  await sql("update council.ledger set held_cents = 0 where job = $1", [job]);
}

export async function readSpent(sql: Sql, job: string): Promise<number | undefined> {
  const [row] = await sql<{ cents: number }>("select spent_cents as cents from council.ledger where job = $1", [job]);
  return row?.cents;
}
