import { awaitAll } from "../common/await-all.ts";
import { stepsOf, within } from "../meeting/journal.ts";
import { StatusComment } from "../publish/status-comment.ts";
import { type History, isAnswered } from "../state/history.ts";
import type { StatusRecord } from "../state/schema.ts";
import { currentStatus, withNamed, withRun } from "../state/status-record.ts";
import { modeOf } from "./3-select-mode.ts";
import { capSpending } from "./5-cap-spending.ts";
import { gatherInput, openAllPulls } from "./6-gather-input.ts";
import { runMode } from "./7-run-mode.ts";
import { buildReport } from "./8-build-report.ts";
import { publishReport } from "./9-publish-report.ts";
import { postAnswer } from "./answer.ts";
import { isDone } from "./automatic/is-done.ts";
import { watchForCancel } from "./cancel.ts";
import type { Context } from "./context.ts";
import { markGatePending } from "./gate.ts";
import { isForbidden } from "./give-up.ts";
import type { Job } from "./job.ts";
import type { Result, Services } from "./services.ts";

function alreadyAnswered({ run }: Job, { verdicts }: History): Result {
  const failed = verdicts.some(({ id, record }) => id === run && record.end === "failed");
  if (failed) return { end: "failed", notice: "This command has already failed. Comment it again for a new run." };
  return { end: "skipped", notice: "This has been answered." };
}

/** A token that cannot write must fail before anything is spent. Any other fault may have passed by the end. */
function unlessForbidden(error: unknown): void {
  if (isForbidden(error)) throw error;
}

async function deliberateAndPublish(job: Job, capCents: number, context: Context, services: Services): Promise<Result> {
  const { github, conversation, history, config, repository, writer } = context;
  const { run, auto } = job;
  const { title } = modeOf(job.command);
  const step = stepsOf(services.journal);
  const startedAt = await step("started", Date.now);
  const at = new Date(startedAt).toISOString();
  const spending = (cents: number, ended: boolean): StatusRecord =>
    withRun(currentStatus(history, at), { run, at, auto, cents, capCents, ended });

  if (modeOf(job.command).reviews) repository.prepare?.(conversation.pull?.head ?? conversation.trusted);
  const status = new StatusComment(writer, history, run);
  const [gathered, pulls] = await awaitAll([
    step("input", () => gatherInput(job, context)),
    openAllPulls(context),
    status.begin(spending(0, false), title).catch(unlessForbidden),
    markGatePending(job, context, services),
  ]);

  const watch = watchForCancel(github, conversation.number, run, services.signal);
  try {
    const { report, record } = await step("report", async () => {
      const ending = await runMode(job, gathered, {
        ...services,
        ...watch,
        config,
        repository,
        pulls,
        capCents,
        dryRun: false,
        onProgress(blocks, cents) {
          status.showProgress(spending(cents, false), title, blocks);
          services.onProgress?.(blocks);
        },
      });
      return buildReport(job, gathered, ending, { config, history, startedAt });
    });
    watch.stop();
    await services.onReport?.(report, run);

    const answered = spending(record.cents, true);
    const ended = gathered.state ? withNamed(answered, gathered.state, conversation) : answered;
    const url = await publishReport(
      { job, report, record, status, running: spending(record.cents, false), ended },
      context,
      services,
    );
    const { failure, standing } = report;
    const end = failure && !failure.cancelled ? "failed" : "verdict";
    return { end, url, report, standing, notice: failure && `${failure.cause} ${failure.fix}` };
  } finally {
    watch.stop();
    status.stop();
  }
}

/** One job, from its cap to its posted verdict. Given its journal again, it goes on where it stopped. */
export async function runJob(job: Job, context: Context, services: Services): Promise<Result> {
  const { history, config, writer } = context;
  const journal = within(services.journal, job.run);
  const step = stepsOf(journal);
  const isResumed = journal.entries.size > 0;
  if (!isResumed && isAnswered(history, job.run)) return alreadyAnswered(job, history);

  const hasNothingToDo =
    job.auto && (await step("done", async () => isDone(job, history, await context.readCurrent())));
  if (hasNothingToDo) return { end: "skipped", notice: "Nothing has changed that needs a review." };

  const cap = await step("cap", () => capSpending(job, history.runs, config, services.operator));
  if (!("capCents" in cap)) return postAnswer(writer, { ...cap, under: job.under });
  return deliberateAndPublish(job, cap.capCents, context, { ...services, journal });
}
