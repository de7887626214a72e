import { setTimeout as sleep } from "node:timers/promises";
import { getOrCreate } from "../common/get-or-create.ts";
import type { ModelReply, Problem } from "../model/model.ts";
import { Latch } from "./latch.ts";

/** How long a call waits while no call to its model is answered. */
const PATIENCE_MS: Partial<Record<NonNullable<Problem["kind"]>, number>> = { rate_limit: 600_000, overload: 45_000 };
const MIN_PAUSE_MS = 500;
const MAX_PAUSE_MS = 30_000;
/** A call that stalls at the head of the line holds the others no longer than this. */
const MAX_HOLD_MS = 10_000;

const isPassing = ({ kind }: Problem): boolean => kind !== undefined && kind in PATIENCE_MS;

/** Pausing for as long as the trouble has lasted doubles each pause. Gives nothing once it has lasted too long. */
export function pauseAfter({ kind, retryAfterMs = 0 }: Problem, troubleMs: number): number | undefined {
  const patienceMs = kind && PATIENCE_MS[kind];
  const pauseMs = Math.max(retryAfterMs, MIN_PAUSE_MS, Math.min(troubleMs, MAX_PAUSE_MS));
  return patienceMs && troubleMs + pauseMs <= patienceMs ? pauseMs : undefined;
}

async function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  const aborted = new Latch();
  signal.addEventListener("abort", aborted.open);
  if (!signal.aborted) await Promise.race([work, aborted.opened]);
  signal.removeEventListener("abort", aborted.open);
}

/**
 * Slows all of a run's calls to one model together. Once one is told to wait they form a line, and each goes when the
 * response before it has begun. A call keeps its place, so the seats of one part stay together and share its cache.
 */
export class Throttle {
  #resumeAt = 0;
  #answeredAt = 0;
  /** One call has waited in vain, so the rest of the line need not each do the same. */
  #hasGivenUp = false;
  #line: Latch[] = [];

  get isSlowed(): boolean {
    return Date.now() < this.#resumeAt || this.#line.some(({ isOpen }) => !isOpen);
  }

  /** Sends until the reply is one that waiting cannot change. */
  async run(signal: AbortSignal, send: (onStart: () => void) => Promise<ModelReply>): Promise<ModelReply> {
    const firstMet = new Map<Problem["kind"], number>();
    let place: Latch | undefined;
    const leave = (): void => place?.open();
    while (true) {
      const isInLine = place !== undefined && !place.isOpen;
      if (this.isSlowed && !isInLine) place = await this.#joinLine(signal);
      await this.#pause(signal);

      const hold = setTimeout(leave, MAX_HOLD_MS);
      const reply = await send(leave).finally(() => clearTimeout(hold));
      if (!("problem" in reply)) {
        this.#answeredAt = Date.now();
        this.#hasGivenUp = false;
        leave();
        return reply;
      }
      const { problem } = reply;
      const isRetrying = this.#backOff(problem, firstMet);
      if (isRetrying && !signal.aborted) continue;
      leave();
      return { ...reply, problem: { ...problem, final: problem.final || isPassing(problem) } };
    }
  }

  async #joinLine(signal: AbortSignal): Promise<Latch> {
    const ahead = this.#line.filter(({ isOpen }) => !isOpen);
    const place = new Latch();
    this.#line = [...ahead, place];
    for (const { opened } of ahead) await unlessAborted(opened, signal);
    return place;
  }

  async #pause(signal: AbortSignal): Promise<void> {
    while (Date.now() < this.#resumeAt && !signal.aborted) {
      await sleep(this.#resumeAt - Date.now(), undefined, { signal }).catch(() => {});
    }
  }

  /** Sets the pause that a problem calls for, and says whether there is one. `firstMet` is one call's own. */
  #backOff(problem: Problem, firstMet: Map<Problem["kind"], number>): boolean {
    if (!isPassing(problem)) return false;
    const now = Date.now();
    const metAt = getOrCreate(firstMet, problem.kind, () => now);
    const troubleMs = now - Math.max(metAt, this.#answeredAt);
    const pauseMs = this.#hasGivenUp ? undefined : pauseAfter(problem, troubleMs);
    if (pauseMs === undefined) this.#hasGivenUp = true;
    else this.#resumeAt = Math.max(this.#resumeAt, now + pauseMs);
    return !this.#hasGivenUp;
  }
}
