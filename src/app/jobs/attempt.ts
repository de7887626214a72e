import { Failure, Interrupted } from "../../common/failure.ts";
import { masked } from "../../common/secrets.ts";
import { isUncertain } from "../../github/client.ts";
import { asFailure, giveUp } from "../../pipeline/give-up.ts";
import type { Result } from "../../pipeline/services.ts";
import type { AppContext } from "../context.ts";
import { readSpent } from "../limits/ledger.ts";
import { errorFields } from "../log.ts";
import type { Lease } from "./lease.ts";
import { runRequest } from "./run-request.ts";

const TRIES = 5;
/** Tries at posting the failure: a day's worth through an outage, and a few when GitHub refuses. */
const POSTING_TRIES = { outage: 288, refused: 3 };
const KEPT_DYING = `Its worker stopped ${TRIES} times without finishing. Try again, and tell whoever runs this App.`;

type End = Result["end"] | "given up" | "handed back" | "retry" | "abandoned" | "lost";

const pauseMs = (tries: number): number => Math.min(5000 * 3 ** (tries - 1), 300_000);

const isOutOfTries = ({ tries }: Lease): boolean => tries > TRIES;

async function postFailure(lease: Lease, { installations, database }: AppContext, signal: AbortSignal): Promise<End> {
  const github = installations.connect(lease.installation, lease.request.repository, signal);
  const failure = new Failure(lease.failure ?? KEPT_DYING);
  await giveUp(lease.request, github, failure, await readSpent(database.sql, lease.jobId));
  return "given up";
}

/** The error of the last real try is what gets posted, so an error in posting it does not replace it. */
function failureToKeep(lease: Lease, error: unknown): string {
  if (isOutOfTries(lease) && lease.failure) return lease.failure;
  const { message, fix } = asFailure(error);
  return masked(`${message} ${fix}`);
}

async function retryLater(lease: Lease, { installations, settings, log }: AppContext, error: unknown): Promise<End> {
  const { tries } = lease;
  installations.forgetToken(lease.installation);
  log.warn({ ...errorFields(error), tries }, "The attempt failed");
  if (tries >= TRIES + POSTING_TRIES[isUncertain(error) ? "outage" : "refused"]) {
    log.error("Not even the failure could be posted");
    await lease.finish();
    return "abandoned";
  }
  const delayMs = tries === TRIES ? 0 : pauseMs(tries) * settings.COUNCIL_TIME_SCALE;
  await lease.handBack(delayMs, failureToKeep(lease, error));
  return "retry";
}

/** An `Interrupted` with a cause is a journal that could not be written, which may never mend. */
const asksToWait = (error: unknown): boolean => error instanceof Interrupted && error.cause === undefined;

async function finishOrHandBack(lease: Lease, context: AppContext, signal: AbortSignal): Promise<End> {
  try {
    const end = isOutOfTries(lease)
      ? await postFailure(lease, context, signal)
      : (await runRequest(lease, context, signal)).end;
    // What an abort cut short may have been taken for optional.
    signal.throwIfAborted();
    await lease.finish();
    return end;
  } catch (error) {
    if (!signal.aborted && !asksToWait(error)) return retryLater(lease, context, error);
    await lease.handBack(signal.aborted ? 0 : pauseMs(1));
    return "handed back";
  }
}

/** Works on a job until it ends, fails or is handed back. It never throws. */
export async function attemptJob(lease: Lease, context: AppContext, signal: AbortSignal): Promise<void> {
  const { id, repository, number } = lease.request;
  const log = context.log.child({ run: id, installation: lease.installation, repository, number });
  const stopClock = context.metrics.attempts.startTimer();
  log.info({ attempt: lease.attempt.retryCount + 1 }, "Started");
  const end = await finishOrHandBack(lease, { ...context, log }, signal).catch((error): End => {
    log.error(errorFields(error), "The job's lease will run out");
    return "lost";
  });
  log.info({ end, seconds: stopClock({ end }) }, "Ended");
}
