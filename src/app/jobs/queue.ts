import { Failure } from "../../common/failure.ts";
import type { Database } from "../db/database.ts";
import { Lease } from "./lease.ts";
import { LANES, type Lane, type QueueEntry } from "./queue-entry.ts";

/** A lease that is not renewed for this long runs out. */
export const SILENCE_SECONDS = 15;
const DAY = 86_400;
const CHANNEL = "council_jobs";

const LANE_OPTIONS = {
  policy: "key_strict_fifo",
  heartbeatSeconds: SILENCE_SECONDS,
  expireInSeconds: 7 * DAY,
  // Only a worker may end a job, with a visible failure. One that pg-boss failed would block its conversation.
  retryLimit: 1_000_000,
  retentionSeconds: 3650 * DAY,
  // GitHub can redeliver for three days, and a finished job's id is what makes that harmless.
  deleteAfterSeconds: 4 * DAY,
} as const;

/** With one process only, a job that is active at the start was its predecessor's. */
async function requeueActiveJobs({ boss, sql }: Database, lane: Lane): Promise<void> {
  const active = await sql<{ id: string }>("select id from pgboss.job where name = $1 and state = 'active'", [lane]);
  const ids = active.map(({ id }) => id);
  if (ids.length > 0) await boss.fail(lane, ids);
}

const rowFor = ({ jobId, orderKey, installation }: QueueEntry) => ({
  id: jobId,
  singletonKey: orderKey,
  group: { id: String(installation) },
});

/** pg-boss orders and leases the jobs. What they ask for lies beside them, so that it can go when they end. */
export class Queue {
  #database: Database;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(database: Database): Promise<Queue> {
    for (const lane of LANES) {
      await database.boss.createQueue(lane, { ...LANE_OPTIONS });
      // This also fills pg-boss's cache of queues, which it cannot do inside PGlite's only transaction.
      await database.boss.findJobs(lane, { key: "none" });
      if (database.exclusive) await requeueActiveJobs(database, lane);
    }
    return new Queue(database);
  }

  /** Stores entries with different order keys in one commit. Gives the job ids of those that are new. */
  async store(entries: QueueEntry[]): Promise<string[]> {
    const { boss, hasRoom, transaction } = this.#database;
    if (!hasRoom()) throw new Failure("The disk of COUNCIL_DATA_DIR is nearly full.");
    return transaction(async (sql, db) => {
      const newIds: string[] = [];
      for (const lane of LANES) {
        const rows = entries.filter((entry) => entry.lane === lane).map(rowFor);
        if (rows.length === 0) continue;
        const inserted = await boss.insert(lane, rows, { db, returnId: true });
        newIds.push(...(inserted ?? []));
      }
      const requests = new Map(entries.map(({ jobId, request }) => [jobId, JSON.stringify(request)]));
      await sql(
        `with added as (insert into council.requests (job, request) select * from unnest($1::uuid[], $2::text[]))
         select pg_notify('${CHANNEL}', '')`,
        [newIds, newIds.map((id) => requests.get(id))],
      );
      return newIds;
    });
  }

  /** The next job of an installation that has fewer than `share` running. One that has none goes first. */
  async takeNext(lane: Lane, share: number): Promise<Lease | undefined> {
    // It would pay for calls that its journal could not keep.
    if (!this.#database.hasRoom()) return undefined;
    for (const groupConcurrency of new Set([1, share])) {
      const [job] = await this.#database.boss.fetch(lane, { groupConcurrency });
      if (job) return Lease.take(this.#database, job);
    }
    return undefined;
  }

  /** Renews leases, and gives those whose job another worker may have by now. */
  async renew(leases: Lease[]): Promise<Lease[]> {
    const lost: Lease[] = [];
    for (const lane of LANES) {
      const inLane = leases.filter((lease) => lease.lane === lane);
      if (inLane.length === 0) continue;
      const attempts = inLane.map(({ attempt }) => attempt);
      const { settled = [] } = await this.#database.boss.touch(lane, attempts);
      lost.push(...inLane.filter(({ jobId }) => !settled.includes(jobId)));
    }
    return lost;
  }

  async hasStarted(jobId: string): Promise<boolean> {
    const waiting = await this.#database.sql("select from council.requests where job = $1 and attempt is null", [
      jobId,
    ]);
    return waiting.length === 0;
  }

  async markAcknowledged(jobId: string): Promise<void> {
    await this.#database.sql("update council.requests set acknowledged = true where job = $1", [jobId]);
  }

  async countJobs(): Promise<{ queued: number; running: number }> {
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
