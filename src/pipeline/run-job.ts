import { Failure } from "../common/failure.ts";
import { count } from "../common/text.ts";
import type { Config } from "../config/schema.ts";
import { countOf, counts, type Finding } from "../findings/finding.ts";
import type { Access } from "../github/access.ts";
import { stepsOf, within } from "../meeting/journal.ts";
import type { Packet } from "../packet/packet.ts";
import type { Repository } from "../packet/ports.ts";
import { postNote } from "../publish/post-verdict.ts";
import { Status } from "../publish/status-comment.ts";
import type { Writer } from "../publish/writer.ts";
import { md } from "../report/blocks.ts";
import { carriedList, counted, openFindings } from "../report/findings.ts";
import { render } from "../report/markdown.ts";
import { History } from "../state/history.ts";
import { modeOf } from "./3-select-mode.ts";
import type { Answer } from "./4-plan-jobs.ts";
import { type Job, pullsOf, sceneOf, subjectOf } from "./5-gather-input.ts";
import { allowance } from "./6-cap-spending.ts";
import { deliberate, packetFor } from "./7-run-mode.ts";
import { deliver, recordOf } from "./8-publish-report.ts";
import { watchForCancel } from "./cancel.ts";
import type { Result, Services } from "./services.ts";

export type Stage = { writer: Writer; config: Config; access: Access; repository: Repository; services: Services };

export async function answer(writer: Writer, { id, blocks, notice, failed, under }: Answer): Promise<Result> {
  return { end: failed ? "failed" : "answered", notice, url: await postNote(writer, id, blocks, under) };
}

function sayNothingNew(status: Status, { commit, unread }: Packet, standing: Finding[]): Promise<void> {
  const open = counted(standing.filter(counts)) || "no open findings";
  const missed = unread.length ? ` · ${count(unread.length, "file")} not read` : "";
  return status.end(
    md`${open + missed} · nothing new at ${{ code: commit.slice(0, 7) }}`,
    undefined,
    render([carriedList(standing)]),
  );
}

/** One job, from the thread's past to the posted verdict. Given its journal again, it goes on where it stopped. */
export async function perform(job: Job, { writer, config, access, repository, services }: Stage): Promise<Result> {
  const { github, model, operator } = services;
  const { run, command, auto } = job;
  const { thread } = writer;
  const { title } = modeOf(command);
  const journal = within(services.journal, run);
  const step = stepsOf(journal);
  const history = new History(thread);
  if (journal.entries.size === 0 && history.isAnswered(run)) {
    const failed = history.verdicts.some(({ id, record }) => id === run && record.end === "failed");
    return failed && !auto
      ? { end: "failed", notice: "This command has already failed. Comment it again for a new run." }
      : { end: "skipped", notice: "This has been answered." };
  }

  const startedAt = await step("started", Date.now);
  const { reading, input } = await step("scene", () =>
    sceneOf(job, thread, history, github, (login) => access(login, config.permission)),
  );
  const subject = subjectOf(github, thread, repository);
  const status = new Status(writer, history.status, history.runs, run);
  // A packet that cannot be built is reported by the run itself.
  const packet =
    auto && reading.reviewed
      ? await packetFor({ journal, subject, command, config, reading }).catch((error) =>
          error instanceof Failure ? undefined : Promise.reject(error),
        )
      : undefined;
  if (packet?.unchanged) {
    if (packet.commit !== packet.since) await sayNothingNew(status, packet, input.earlierFindings);
    return {
      end: "skipped",
      notice: "Nothing has changed since the last review.",
      blockers: countOf(input.earlierFindings.filter(counts), "blocker"),
      unread: packet.unread.length,
    };
  }

  const allowed = await step("allowance", () => allowance(job, history, config, operator));
  if (!("capCents" in allowed)) return answer(writer, { ...allowed, under: job.under });

  status.begin(
    { run, at: new Date(startedAt).toISOString(), auto, cents: 0, capCents: allowed.capCents, ended: false },
    title,
  );
  const watch = watchForCancel(github, thread.number, run, services.signal);
  try {
    const { report, record } = await step("report", async () => {
      const report = await deliberate({
        ...allowed,
        ...watch,
        ...{ run, model, journal, command, config, subject, reading, startedAt },
        input: { ...input, pulls: pullsOf(github, subject, access, config), dryRun: false },
        onProgress(blocks, cents) {
          status.progress(title, blocks, cents);
          services.onProgress?.(blocks);
        },
      });
      return { report, record: recordOf(job, report, journal.entries.get("packet") as Packet | undefined) };
    });
    watch.stop();
    await services.onReport?.(report, run);
    const url = await deliver({ job, writer, status, history, config, services }, report, record);
    const { failure, coverage } = report;
    return {
      end: failure && !failure.cancelled ? "failed" : "verdict",
      url,
      report,
      blockers: countOf(openFindings(report), "blocker"),
      ...(coverage && { unread: coverage.unread.length }),
      ...(failure && { notice: `${failure.cause} ${failure.fix}` }),
    };
  } finally {
    watch.stop();
    status.stop();
  }
}
