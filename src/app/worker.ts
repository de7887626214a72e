import { Interrupted } from "../common/failure.ts";
import { attempt } from "./attempt.ts";
import type { Claim } from "./claim.ts";
import type { Context } from "./context.ts";
import { described } from "./log.ts";
import { LANES, type Lane, SILENCE_SECONDS } from "./queue.ts";

const RENEW_EVERY_MS = 2000;
/** A worker that cannot renew a lease stops before anyone else may take the job. */
const UNRENEWED_MS = SILENCE_SECONDS * 1000 - 1.5 * RENEW_EVERY_MS;
/** New jobs are announced. This finds those whose pause is over, or whose worker has gone. */
const LOOK_EVERY_MS = 1000;

type Running = { stop: AbortController; done: Promise<void>; renewedAt: number };

/** Takes jobs while it has room, and keeps their leases. */
export class Worker {
  #context: Context;
  #giveWay: () => Promise<void>;
  #running = new Map<Claim, Running>();
  #timers = [setInterval(() => this.wake(), LOOK_EVERY_MS), setInterval(() => this.#renew(), RENEW_EVERY_MS)];
  #filling: Promise<void> | undefined;
  #woken = false;

  /** `giveWay` is awaited before each job, for what is more urgent than starting one. */
  constructor(context: Context, giveWay: () => Promise<void>) {
    this.#context = context;
    this.#giveWay = giveWay;
  }

  wake(): void {
    this.#woken = true;
    this.#filling ??= this.#fill()
      .catch((error) => this.#context.log.error(described(error), "The queue could not be read"))
      .finally(() => {
        this.#filling = undefined;
        if (this.#woken && !this.#context.stopping.aborted) this.wake();
      });
  }

  /** Hands every job back. The context's `stopping` must have aborted. */
  async stop(): Promise<void> {
    await this.#filling;
    for (const { stop } of this.#running.values()) stop.abort(this.#context.stopping.reason);
    await Promise.all([...this.#running.values()].map(({ done }) => done));
    for (const timer of this.#timers) clearInterval(timer);
  }

  async #fill(): Promise<void> {
    const { queue, settings, stopping } = this.#context;
    while (this.#woken && !stopping.aborted) {
      await this.#giveWay();
      this.#woken = false;
      for (const lane of LANES.filter((lane) => this.#hasRoom(lane))) {
        const claim = await queue.claim(lane, settings.COUNCIL_RUNS_PER_INSTALLATION);
        if (claim) this.#start(claim);
        this.#woken ||= !!claim;
      }
    }
  }

  #hasRoom(lane: Lane): boolean {
    return (
      [...this.#running.keys()].filter((claim) => claim.lane === lane).length < this.#context.settings.COUNCIL_RUNS
    );
  }

  #start(claim: Claim): void {
    this.#lose([...this.#running.keys()].filter(({ lease }) => lease.id === claim.lease.id));
    const stop = new AbortController();
    const done = attempt(claim, this.#context, stop.signal).then(() => {
      this.#running.delete(claim);
      stop.abort(new Interrupted("The attempt is over.")); // A failed one may leave calls in flight.
      this.wake();
    });
    this.#running.set(claim, { stop, done, renewedAt: Date.now() });
  }

  async #renew(): Promise<void> {
    const now = Date.now();
    const all = [...this.#running];
    this.#lose(all.filter(([, { renewedAt }]) => now - renewedAt > UNRENEWED_MS).map(([claim]) => claim));
    try {
      this.#lose(await this.#context.queue.renew(all.map(([claim]) => claim)));
      for (const [, running] of all) running.renewedAt = Math.max(running.renewedAt, now);
    } catch (error) {
      this.#context.log.error(described(error), "Leases could not be renewed");
    }
  }

  #lose(claims: Claim[]): void {
    for (const claim of claims) this.#running.get(claim)?.stop.abort(new Interrupted("The job's lease was lost."));
  }
}
