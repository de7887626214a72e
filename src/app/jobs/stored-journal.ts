import manifest from "../../../package.json" with { type: "json" };
import { Interrupted } from "../../common/failure.ts";
import type { Journal } from "../../meeting/journal.ts";
import type { Database, Sql } from "../db/database.ts";
import { readSpent } from "../limits/ledger.ts";
import type { Lease } from "./lease.ts";

/** Steps are stored as the types that a release has, so no other release can read them. */
const RELEASE = manifest.version;

type Row = { key: string; value: string; release: string | null };

export type StoredJournal = {
  journal: Journal;
  /** What the job spent under journals that have been thrown away. */
  spentBeforeCents: number;
};

const lostJob = (): Interrupted => new Interrupted("Another worker has this job.");

/** Empties a journal, and keeps what it cost. */
function startOver(database: Database, { jobId, attempt }: Lease): Promise<void> {
  return database.transaction(async (sql) => {
    const owned = await sql(
      "update council.requests set spent_before_cents = $3 where job = $1 and attempt = $2 returning job",
      [jobId, attempt.retryCount, (await readSpent(sql, jobId)) ?? 0],
    );
    if (owned.length === 0) throw lostJob();
    await sql("delete from council.journal where job = $1", [jobId]);
  });
}

/** A new step also shows that the job is getting somewhere, so its tries start again. */
async function writeStep(sql: Sql, { jobId, attempt }: Lease, key: string, value: unknown): Promise<void> {
  const written = await sql(
    `with owned as (update council.requests set tries = 1, failure = null where job = $1 and attempt = $2 returning job)
     insert into council.journal (job, key, value, release) select job, $3, $4, $5 from owned
     on conflict (job, key) do update set value = excluded.value returning job`,
    [jobId, attempt.retryCount, JSON.stringify(key), JSON.stringify(value), RELEASE],
  );
  if (written.length === 0) throw lostJob();
}

/** The job's finished steps. If another release wrote any of them, the job starts over. */
export async function openJournal(database: Database, lease: Lease): Promise<StoredJournal> {
  const { sql } = database;
  const rows = await sql<Row>("select key, value, release from council.journal where job = $1 order by position", [
    lease.jobId,
  ]);
  const entries = new Map<string, unknown>();
  if (rows.every(({ release }) => release === RELEASE)) {
    for (const { key, value } of rows) entries.set(JSON.parse(key), JSON.parse(value));
  } else await startOver(database, lease);

  const [before] = await sql<{ cents: number }>(
    "select spent_before_cents as cents from council.requests where job = $1",
    [lease.jobId],
  );
  async function write(key: string, value: unknown): Promise<void> {
    await writeStep(sql, lease, key, value);
    entries.set(key, value);
  }
  return { journal: { entries, write }, spentBeforeCents: before?.cents ?? 0 };
}
