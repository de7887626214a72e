import { Cancelled } from "../common/failure.ts";
import { dollars } from "../common/text.ts";
import type { GitHub } from "../github/client.ts";
import { readOurLatest } from "../github/conversation.ts";
import type { History } from "../state/history.ts";
import { markerOf } from "../state/records.ts";

/** A phase can last minutes, so the run also looks this often while one is under way. */
const LOOK_EVERY_MS = 20_000;

/**
 * The answer to `/council cancel`. It is also the signal: the running job, which may be
 * on another machine, finds its own name in that answer's marker.
 */
export function cancelNote(history: History, run: string): { id: string; text: string } {
  const last = history.runs.at(-1);
  if (!last || last.ended) return { id: run, text: "Nothing is running here." };
  return {
    id: `${run}-cancels-${last.run}`,
    text: `Stopping the run. At its last count it had spent ${dollars(last.cents)}.`,
  };
}

export type Watch = { signal: AbortSignal; checkpoint(): Promise<void>; stop(): void };

export function watchForCancel(github: GitHub, number: number, run: string, outer: AbortSignal): Watch {
  const cancelled = new AbortController();
  let looking: Promise<void> | undefined;
  async function look(): Promise<void> {
    // A look that fails must not fail the run; the next one will see the cancel.
    const bodies = await readOurLatest(github, number).catch(() => []);
    if (bodies.some((body) => markerOf(body)?.id.endsWith(`-cancels-${run}`)))
      cancelled.abort(new Cancelled("The run was cancelled.", "What was said until then is below."));
    looking = undefined;
  }
  const checkpoint = (): Promise<void> => (looking ??= look());
  const timer = setInterval(checkpoint, LOOK_EVERY_MS);
  return { signal: AbortSignal.any([outer, cancelled.signal]), checkpoint, stop: () => clearInterval(timer) };
}
