import { Failure, Interrupted } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { isUncertain } from "../github/client.ts";
import { asFailure, giveUp, handleRequest } from "../pipeline/handle-request.ts";
import type { Claim } from "./claim.ts";
import type { Context } from "./context.ts";
import { charge, grant, spentBy } from "./ledger.ts";
import { described, type Log } from "./log.ts";
import { metered } from "./model.ts";
import { restrict } from "./restrict.ts";

const TRIES = 5;
/** Tries at posting the failure: a day's worth through an outage, and a few when GitHub refuses. */
const LAST_WORD_TRIES = { outage: 288, refused: 3 };

const pauseMs = (tries: number): number => Math.min(5000 * 3 ** (tries - 1), 300_000);

async function run(claim: Claim, context: Context, signal: AbortSignal, log: Log): Promise<string> {
  const { settings, database, metrics, installations } = context;
  const { request, installation, acknowledged } = claim;
  const job = claim.lease.id;
  const budget = settings.COUNCIL_BUDGET_PER_MONTH * 100;
  const { end } = await handleRequest(request, {
    signal,
    acknowledged,
    github: installations.connect(installation, request.repository, signal),
    journal: await claim.journal(),
    model: metered(context.model, settings.COUNCIL_PRICES, async (cents) => {
      metrics.dollars.inc(cents / 100);
      await charge(database.sql, job, cents).catch((error) =>
        log.error({ ...described(error), cents }, "A call is missing from the ledger"),
      );
    }),
    operator: {
      restrict: (config) => restrict(config, settings),
      grant: (wanted) => grant(database, { job, installation }, wanted, budget, signal),
    },
    onWarning: (message) => log.warn(described(message), "An optional step failed"),
    onReport({ minutes: { cents, gaps } }, run) {
      const dropped = gaps.filter(({ kind }) => kind === "dropped").length;
      metrics.droppedVoices.inc(dropped);
      log.info({ verdict: run, cents, dropped }, "Deliberated");
    },
  });
  return end;
}

async function postFailure(claim: Claim, { installations, database }: Context, signal: AbortSignal): Promise<string> {
  const { request, installation, failure, lease } = claim;
  const why =
    failure ?? `Its worker stopped ${TRIES} times without finishing. Try again, and tell whoever runs this App.`;
  const github = installations.connect(installation, request.repository, signal);
  await giveUp(request, github, new Failure(why), await spentBy(database.sql, lease.id));
  return "given up";
}

async function recover(claim: Claim, context: Context, error: unknown, log: Log): Promise<string> {
  const { tries } = claim;
  const scale = context.settings.COUNCIL_TIME_SCALE;
  context.installations.forgetToken(claim.installation);
  log.warn({ ...described(error), tries }, "The attempt failed");
  if (tries >= TRIES + LAST_WORD_TRIES[isUncertain(error) ? "outage" : "refused"]) {
    log.error("Not even the failure could be posted");
    await claim.finish();
    return "abandoned";
  }
  const { message, fix } = asFailure(error);
  const failure = (tries > TRIES && claim.failure) || masked(`${message} ${fix}`);
  await claim.handBack(tries === TRIES ? 0 : pauseMs(tries) * scale, failure);
  return "retry";
}

/** Works on a job until it ends, fails or is handed back. It never throws. */
export async function attempt(claim: Claim, context: Context, signal: AbortSignal): Promise<void> {
  const { id, repository, number } = claim.request;
  const log = context.log.child({ run: id, installation: claim.installation, repository, number });
  const stopClock = context.metrics.attempts.startTimer();
  log.info({ attempt: claim.lease.retryCount + 1 }, "Started");
  let end: string;
  try {
    try {
      end = await (claim.tries > TRIES ? postFailure(claim, context, signal) : run(claim, context, signal, log));
      // What an abort cut short may have been taken for optional.
      signal.throwIfAborted();
      await claim.finish();
    } catch (error) {
      // An `Interrupted` with a cause is a journal that could not be written, which may never mend.
      const handedBack = signal.aborted || (error instanceof Interrupted && !error.cause);
      if (handedBack) await claim.handBack(signal.aborted ? 0 : pauseMs(1));
      end = handedBack ? "handed back" : await recover(claim, context, error, log);
    }
  } catch (error) {
    log.error(described(error), "The job's lease will run out");
    end = "lost";
  }
  log.info({ end, seconds: stopClock({ end }) }, "Ended");
}
