import type { Job, JobAttempt } from "pg-boss";
import { Interrupted } from "../common/failure.ts";
import type { Journal } from "../meeting/journal.ts";
import type { Request } from "../pipeline/1-parse-event.ts";
import type { Database } from "./database.ts";
import { release } from "./ledger.ts";

type Row = { request: string; acknowledged: boolean; tries: number; failure: string | null };

/** One attempt at a job. Every write names the attempt, so a worker that has lost the job changes nothing. */
export class Claim {
  readonly lane: string;
  readonly lease: JobAttempt;
  readonly installation: number;
  readonly request: Request;
  readonly acknowledged: boolean;
  /** Attempts since the last new step, this one included. Counted at the start, so that a crash counts too. */
  readonly tries: number;
  /** Why the attempt before failed, if it lived to say. */
  readonly failure: string | null;
  #database: Database;

  private constructor(database: Database, { id, name, retryCount, groupId }: Job<unknown>, row: Row) {
    this.#database = database;
    this.lane = name;
    this.lease = { id, retryCount };
    this.installation = Number(groupId);
    this.request = JSON.parse(row.request);
    this.acknowledged = row.acknowledged;
    this.tries = row.tries;
    this.failure = row.failure;
  }

  static async take(database: Database, job: Job<unknown>): Promise<Claim | undefined> {
    const [row] = await database.sql<Row>(
      `update council.requests set attempt = $2, tries = tries + 1
       where job = $1 and coalesce(attempt, 0) <= $2 returning request, acknowledged, tries, failure`,
      [job.id, job.retryCount],
    );
    return row && new Claim(database, job, row);
  }

  async journal(): Promise<Journal> {
    const { sql } = this.#database;
    const { id, retryCount } = this.lease;
    const rows = await sql<{ key: string; value: string }>(
      "select key, value from council.journal where job = $1 order by position",
      [id],
    );
    const entries = new Map<string, unknown>(rows.map(({ key, value }) => [JSON.parse(key), JSON.parse(value)]));
    return {
      entries,
      async write(key, value) {
        const written = await sql(
          `with own as (update council.requests set tries = 1, failure = null where job = $1 and attempt = $2 returning job)
           insert into council.journal (job, key, value) select job, $3, $4 from own
           on conflict (job, key) do update set value = excluded.value returning job`,
          [id, retryCount, JSON.stringify(key), JSON.stringify(value)],
        );
        if (written.length === 0) throw new Interrupted("Another worker has this job.");
        entries.set(key, value);
      },
    };
  }

  /** Ends the job. The comment's text and the journal go with it. */
  finish(): Promise<void> {
    return this.#database.transaction(async (sql, db) => {
      const { settled } = await this.#database.boss.complete(this.lane, this.lease, null, { db });
      if (!settled?.length) return;
      await sql("delete from council.requests where job = $1", [this.lease.id]);
      await release(sql, this.lease.id);
    });
  }

  /** Returns the job to the head of its thread. With no `failure`, this attempt does not count as a try. */
  handBack(delayMs = 0, failure?: string): Promise<void> {
    const { boss } = this.#database;
    const { id } = this.lease;
    return this.#database.transaction(async (sql, db) => {
      const { settled } = await boss.fail(this.lane, this.lease, undefined, { db });
      if (!settled?.length) return;
      if (delayMs) await boss.update(this.lane, undefined, { id, startAfter: delayMs / 1000, db });
      await sql(
        "update council.requests set attempt = attempt + 1, tries = tries - $2, failure = coalesce($3, failure) where job = $1",
        [id, failure === undefined ? 1 : 0, failure?.replaceAll("\0", "") ?? null],
      );
    });
  }
}
