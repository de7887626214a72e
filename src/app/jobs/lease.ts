import type { JobAttempt, Job as PgBossJob } from "pg-boss";
import type { Request } from "../../pipeline/1-parse-event.ts";
import type { Database } from "../db/database.ts";
import { releaseHold } from "../limits/ledger.ts";

type Row = { request: string; acknowledged: boolean; tries: number; failure: string | null };

/** A worker's hold on a job, for one attempt. Every write names the attempt, so one that has lost the job changes nothing. */
export class Lease {
  readonly lane: string;
  readonly jobId: string;
  readonly attempt: JobAttempt;
  readonly installation: number;
  readonly request: Request;
  readonly acknowledged: boolean;
  /** Attempts since the last new step, this one included. Counted at the start, so that a crash counts too. */
  readonly tries: number;
  /** Why the attempt before failed, if it lived to say. */
  readonly failure: string | null;
  #database: Database;

  private constructor(database: Database, { id, name, retryCount, groupId }: PgBossJob<unknown>, row: Row) {
    this.#database = database;
    this.lane = name;
    this.jobId = id;
    this.attempt = { id, retryCount };
    this.installation = Number(groupId);
    this.request = JSON.parse(row.request);
    this.acknowledged = row.acknowledged;
    this.tries = row.tries;
    this.failure = row.failure;
  }

  static async take(database: Database, job: PgBossJob<unknown>): Promise<Lease | undefined> {
    const [row] = await database.sql<Row>(
      `update council.requests set attempt = $2, tries = tries + 1
       where job = $1 and coalesce(attempt, 0) <= $2 returning request, acknowledged, tries, failure`,
      [job.id, job.retryCount],
    );
    return row && new Lease(database, job, row);
  }

  /** Ends the job. The comment's text and the journal go with it. */
  finish(): Promise<void> {
    return this.#database.transaction(async (sql, db) => {
      const { settled } = await this.#database.boss.complete(this.lane, this.attempt, null, { db });
      if (!settled?.length) return;
      await sql("delete from council.requests where job = $1", [this.jobId]);
      await releaseHold(sql, this.jobId);
    });
  }

  /** Returns the job to the head of its conversation's line. With no `failure`, this attempt does not count as a try. */
  handBack(delayMs = 0, failure?: string): Promise<void> {
    const { boss } = this.#database;
    const triesForgiven = failure === undefined ? 1 : 0;
    return this.#database.transaction(async (sql, db) => {
      const { settled } = await boss.fail(this.lane, this.attempt, undefined, { db });
      if (!settled?.length) return;
      if (delayMs > 0) await boss.update(this.lane, undefined, { id: this.jobId, startAfter: delayMs / 1000, db });
      await sql(
        "update council.requests set attempt = attempt + 1, tries = tries - $2, failure = coalesce($3, failure) where job = $1",
        [this.jobId, triesForgiven, failure?.replaceAll("\0", "") ?? null],
      );
    });
  }
}
