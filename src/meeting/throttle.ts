import { setTimeout as sleep } from "node:timers/promises";
import type { ModelReply, Problem } from "../model/model.ts";
import { Latch } from "./latch.ts";

/** How long a model may go without one finished call before we stop waiting for it. */
const PATIENCE_MS: Partial<Record<NonNullable<Problem["kind"]>, number>> = { rate_limit: 600_000, overload: 45_000 };
const MIN_PAUSE_MS = 500;
const MAX_PAUSE_MS = 30_000;
/** A call that stalls at the head of the line holds the others no longer than this. */
const MAX_HOLD_MS = 10_000;

/** Pausing for as long as the trouble has lasted doubles each pause, however many calls met it. */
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
  #troubleSince: number | undefined;
  #line: Latch[] = [];

  get isSlowed(): boolean {
    return Date.now() < this.#resumeAt || this.#line.some(({ isOpen }) => !isOpen);
  }

  /** Sends until the reply is one that waiting cannot change. */
  async run(signal: AbortSignal, send: (onStart: () => void) => Promise<ModelReply>): Promise<ModelReply> {
    let place: Latch | undefined;
    const leave = (): void => place?.open();
    while (true) {
      const isInLine = place !== undefined && !place.isOpen;
      if (this.isSlowed && !isInLine) place = await this.#joinLine(signal);
      await this.#pause(signal);

      const hold = setTimeout(leave, MAX_HOLD_MS);
      const reply = await send(leave).finally(() => clearTimeout(hold));
      const shouldRetry = this.#note(reply);
      if (shouldRetry && !signal.aborted) continue;
      leave();
      const gaveUp = "problem" in reply && reply.problem.kind !== undefined;
      return gaveUp ? { ...reply, problem: { ...reply.problem, final: true } } : reply;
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

  /** Sets the pause that a reply calls for, and says whether there is one. */
  #note(reply: ModelReply): boolean {
    if (!("problem" in reply)) {
      this.#troubleSince = undefined;
      return false;
    }
    const now = Date.now();
    const since = this.#troubleSince ?? now;
    const pauseMs = pauseAfter(reply.problem, now - since);
    if (pauseMs === undefined) return false;
    this.#troubleSince = since;
    this.#resumeAt = Math.max(this.#resumeAt, now + pauseMs);
    return true;
  }
}
