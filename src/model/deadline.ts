import type { CallOptions, Problem } from "./model.ts";

const MIN_START_MS = 120_000;
const START_SHARE = 0.2;

const FIX = "Try again, or raise `call_timeout_seconds` in `.github/council.yml`.";

type Deadline = {
  signal: AbortSignal;
  /** Why `signal` aborted, if it has. */
  problem(): Problem | undefined;
  clear(): void;
};

/** A long answer needs the whole deadline, but a response that has not even begun after a part of it has stalled. */
export function startDeadline({ signal, timeoutMs }: CallOptions, isUnderway: () => boolean): Deadline {
  const controller = new AbortController();
  let problem: Problem | undefined;
  function stop(why: string, final: boolean): void {
    problem ??= { why, fix: FIX, final };
    controller.abort();
  }

  const onAbort = (): void => stop("the call was stopped", true);
  if (signal.aborted) onAbort();
  signal.addEventListener("abort", onAbort);

  // A seat that has used a whole deadline does not get another.
  const whole = setTimeout(() => stop(`no answer in ${timeoutMs / 1000} s`, true), timeoutMs);
  const startMs = Math.max(MIN_START_MS, timeoutMs * START_SHARE);
  const start = setTimeout(() => {
    if (!isUnderway()) stop(`the answer had not begun after ${Math.round(startMs / 1000)} s`, false);
  }, startMs);

  return {
    signal: controller.signal,
    problem: () => problem,
    clear() {
      clearTimeout(whole);
      clearTimeout(start);
      signal.removeEventListener("abort", onAbort);
    },
  };
}
