import { createHash } from "node:crypto";
import { type Request, waitsItsTurn } from "../pipeline/1-parse-event.ts";
import { Claim } from "./claim.ts";
import type { Database } from "./database.ts";

/** `help` and `cancel` have their own lane, so that they wait neither for their thread nor for a free worker. */
export const LANES = ["runs", "words"] as const;
export type Lane = (typeof LANES)[number];

export type Job = { id: string; lane: Lane; installation: number; thread: string; request: Request };

export const SILENCE_SECONDS = 15;
const DAY = 86_400;
const CHANNEL = "council_jobs";

export function jobFor(request: Request, installation: number, delivery: string): Job {
  // A label that is removed and added again is the same request, and is meant again.
  const identity = request.kind === "label" ? `${request.id} ${delivery}` : request.id;
  const hex = createHash("sha256").update(`${request.repository} ${identity}`).digest("hex");
  const id = hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  return waitsItsTurn(request)
    ? { id, lane: "runs", installation, thread: `${request.repository}#${request.number}`, request }
    : { id, lane: "words", installation, thread: id, request };
}

/** pg-boss orders and leases the jobs. What they ask for lies beside them, so that it can go when they end. */
export class Queue {
  #database: Database;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(database: Database): Promise<Queue> {
    const { boss, sql, exclusive } = database;
    for (const lane of LANES) {
      await boss.createQueue(lane, {
        policy: "key_strict_fifo",
        heartbeatSeconds: SILENCE_SECONDS,
        expireInSeconds: 7 * DAY,
        // Only a worker may end a job, with a visible failure. One that pg-boss failed would block its thread.
        retryLimit: 1_000_000,
        retentionSeconds: 3650 * DAY,
        // GitHub can redeliver for three days, and a finished job's id is what makes that harmless.
        deleteAfterSeconds: 4 * DAY,
      });
      // This also fills pg-boss's cache of queues, which it cannot do inside PGlite's only transaction.
      await boss.findJobs(lane, { key: "none" });
      if (!exclusive) continue;
      const orphans = await sql<{ id: string }>("select id from pgboss.job where name = $1 and state = 'active'", [
        lane,
      ]);
      if (orphans.length)
        await boss.fail(
          lane,
          orphans.map(({ id }) => id),
        );
    }
    return new Queue(database);
  }

  /** Stores jobs of different threads in one commit. Gives the ids of those that are new. */
  store(jobs: Job[]): Promise<string[]> {
    return this.#database.transaction(async (sql, db) => {
      const stored: string[] = [];
      for (const lane of LANES) {
        const rows = jobs
          .filter((job) => job.lane === lane)
          .map(({ id, thread, installation }) => ({ id, singletonKey: thread, group: { id: String(installation) } }));
        if (rows.length) stored.push(...((await this.#database.boss.insert(lane, rows, { db, returnId: true })) ?? []));
      }
      const requests = stored.map((id) => JSON.stringify(jobs.find((job) => job.id === id)?.request));
      await sql(
        `with added as (insert into council.requests (job, request) select * from unnest($1::uuid[], $2::text[]))
         select pg_notify('${CHANNEL}', '')`,
        [stored, requests],
      );
      return stored;
    });
  }

  /** The next job of an installation that has fewer than `share` running. One that has none goes first. */
  async claim(lane: Lane, share: number): Promise<Claim | undefined> {
    for (const groupConcurrency of new Set([1, share])) {
      const [job] = await this.#database.boss.fetch(lane, { groupConcurrency });
      if (job) return Claim.take(this.#database, job);
    }
    return undefined;
  }

  /** Renews the leases of some claims, and gives those that another worker may have by now. */
  async renew(claims: Claim[]): Promise<Claim[]> {
    const lost: Claim[] = [];
    for (const lane of LANES) {
      const own = claims.filter((claim) => claim.lane === lane);
      if (own.length === 0) continue;
      const { settled = [] } = await this.#database.boss.touch(
        lane,
        own.map(({ lease }) => lease),
      );
      lost.push(...own.filter(({ lease }) => !settled.includes(lease.id)));
    }
    return lost;
  }

  async isUnclaimed({ id }: Job): Promise<boolean> {
    return (
      (await this.#database.sql("select from council.requests where job = $1 and attempt is null", [id])).length > 0
    );
  }

  async markAcknowledged({ id }: Job): Promise<void> {
    await this.#database.sql("update council.requests set acknowledged = true where job = $1", [id]);
  }

  async depth(): Promise<{ queued: number; running: number }> {
    const [counts] = await this.#database.sql<{ queued: number; running: number }>(
      `select count(*) filter (where state < 'active')::int as queued, count(*) filter (where state = 'active')::int as running
       from pgboss.job where name = any($1) and state <= 'active'`,
      [LANES],
    );
    return counts ?? { queued: 0, running: 0 };
  }

  /** Calls `listener` when any worker has stored a job. */
  watch(listener: () => void): Promise<{ close(): Promise<void> }> {
    return this.#database.listen(CHANNEL, listener);
  }
}
