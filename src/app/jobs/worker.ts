import { Interrupted } from "../../common/failure.ts";
import type { AppContext } from "../context.ts";
import { errorFields } from "../log.ts";
import { attemptJob } from "./attempt.ts";
import type { Lease } from "./lease.ts";
import { SILENCE_SECONDS } from "./queue.ts";
import { LANES, type Lane } from "./queue-entry.ts";

const RENEW_EVERY_MS = 2000;
/** A worker that cannot renew a lease stops before anyone else may take the job. */
const UNRENEWED_MS = SILENCE_SECONDS * 1000 - 1.5 * RENEW_EVERY_MS;
/** New jobs are announced. This finds those whose pause is over, or whose worker has gone. */
const LOOK_EVERY_MS = 1000;

type Running = { stop: AbortController; done: Promise<void>; renewedAt: number };

/** Takes jobs while it has free places, and keeps their leases. */
export class Worker {
  #context: AppContext;
  #giveWay: () => Promise<void>;
  #running = new Map<Lease, Running>();
  #timers = [setInterval(() => this.wake(), LOOK_EVERY_MS), setInterval(() => this.#renew(), RENEW_EVERY_MS)];
  #taking: Promise<void> | undefined;
  #woken = false;

  /** `giveWay` is awaited before each job, for what is more urgent than starting one. */
  constructor(context: AppContext, giveWay: () => Promise<void>) {
    this.#context = context;
    this.#giveWay = giveWay;
  }

  wake(): void {
    this.#woken = true;
    this.#taking ??= this.#takeJobs()
      .catch((error) => this.#context.log.error(errorFields(error), "The queue could not be read"))
      .finally(() => {
        this.#taking = undefined;
        if (this.#woken && !this.#context.stopping.aborted) this.wake();
      });
  }

  /** Hands every job back. The context's `stopping` must have aborted. */
  async stop(): Promise<void> {
    await this.#taking;
    for (const { stop } of this.#running.values()) stop.abort(this.#context.stopping.reason);
    await Promise.all([...this.#running.values()].map(({ done }) => done));
    for (const timer of this.#timers) clearInterval(timer);
  }

  async #takeJobs(): Promise<void> {
    const { queue, settings, stopping } = this.#context;
    while (this.#woken && !stopping.aborted) {
      await this.#giveWay();
      this.#woken = false;
      for (const lane of LANES.filter((lane) => this.#hasFreePlace(lane))) {
        const lease = await queue.takeNext(lane, settings.COUNCIL_RUNS_PER_INSTALLATION);
        if (!lease) continue;
        this.#start(lease);
        this.#woken = true; // There may be more.
      }
    }
  }

  #hasFreePlace(lane: Lane): boolean {
    const inLane = [...this.#running.keys()].filter((lease) => lease.lane === lane);
    return inLane.length < this.#context.settings.COUNCIL_RUNS;
  }

  #start(lease: Lease): void {
    const earlierAttempts = [...this.#running.keys()].filter(({ jobId }) => jobId === lease.jobId);
    this.#abandon(earlierAttempts);
    const stop = new AbortController();
    const done = attemptJob(lease, this.#context, stop.signal).then(() => {
      this.#running.delete(lease);
      stop.abort(new Interrupted("The attempt is over.")); // A failed one may leave calls in flight.
      this.wake();
    });
    this.#running.set(lease, { stop, done, renewedAt: Date.now() });
  }

  async #renew(): Promise<void> {
    const now = Date.now();
    const all = new Map(this.#running);
    for (const [lease, { renewedAt }] of all) {
      if (now - renewedAt > UNRENEWED_MS) this.#abandon([lease]);
    }
    try {
      const lost = await this.#context.queue.renew([...all.keys()]);
      this.#abandon(lost);
      for (const running of all.values()) running.renewedAt = Math.max(running.renewedAt, now);
    } catch (error) {
      this.#context.log.error(errorFields(error), "Leases could not be renewed");
    }
  }

  #abandon(leases: Lease[]): void {
    for (const lease of leases) this.#running.get(lease)?.stop.abort(new Interrupted("The job's lease was lost."));
  }
}
