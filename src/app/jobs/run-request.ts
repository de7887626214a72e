import { handleRequest } from "../../pipeline/handle-request.ts";
import type { Operator, Result } from "../../pipeline/services.ts";
import type { AppContext } from "../context.ts";
import { grant } from "../limits/budgets.ts";
import { charge } from "../limits/ledger.ts";
import { meterCost } from "../limits/model-calls.ts";
import { withOperatorLimits } from "../limits/repository-config.ts";
import { errorFields } from "../log.ts";
import type { Lease } from "./lease.ts";
import { openJournal } from "./stored-journal.ts";

function operatorFor(lease: Lease, { settings, database }: AppContext, signal: AbortSignal): Operator {
  const { jobId: job, installation, request } = lease;
  const monthCents = settings.COUNCIL_BUDGET_PER_MONTH * 100;
  return {
    restrict: (config) => withOperatorLimits(config, settings),
    grant(wantedCents, terms) {
      const outsider = terms?.outsider && { ...terms.outsider, repository: request.repository };
      return grant(database, { job, installation, wantedCents, monthCents, outsider }, signal);
    },
  };
}

/** Takes a job's request through the pipeline, with the App's journal, limits and ledger. */
export async function runRequest(lease: Lease, context: AppContext, signal: AbortSignal): Promise<Result> {
  const { settings, database, metrics, installations, log } = context;
  const { request, installation, acknowledged } = lease;

  async function recordCost(cents: number): Promise<void> {
    metrics.dollars.inc(cents / 100);
    await charge(database.sql, lease.jobId, cents).catch((error) =>
      log.error({ ...errorFields(error), cents }, "A call is missing from the ledger"),
    );
  }

  return handleRequest(request, {
    ...(await openJournal(database, lease)),
    signal,
    acknowledged,
    unattended: true,
    github: installations.connect(installation, request.repository, signal),
    model: meterCost(context.model, settings.COUNCIL_PRICES, recordCost),
    operator: operatorFor(lease, context, signal),
    onWarning: (message) => log.warn(errorFields(message), "An optional step failed"),
    onError: (error) => log.error(errorFields(error), "Unexpected error"),
    onReport({ minutes: { cents, gaps } }, run) {
      const dropped = gaps.filter(({ kind }) => kind === "dropped").length;
      metrics.droppedVoices.inc(dropped);
      log.info({ verdict: run, cents, dropped }, "Deliberated");
    },
  });
}
