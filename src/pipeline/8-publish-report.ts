import { messageOf } from "../common/failure.ts";
import { clip } from "../common/text.ts";
import type { Config } from "../config/schema.ts";
import { toStore } from "../findings/lifecycle.ts";
import type { Packet } from "../packet/packet.ts";
import { chunksOf, postElsewhere, postFixed, postVerdict } from "../publish/post-verdict.ts";
import { collapse } from "../publish/review.ts";
import type { Status } from "../publish/status-comment.ts";
import type { Writer } from "../publish/writer.ts";
import { type Inline, md } from "../report/blocks.ts";
import { counted, grounded, openFindings } from "../report/findings.ts";
import type { Report } from "../report/report.ts";
import { headline } from "../report/verdict.ts";
import { type History, kindOf, topicOf } from "../state/history.ts";
import type { VerdictRecord } from "../state/records.ts";
import { modeOf } from "./3-select-mode.ts";
import type { Job } from "./5-gather-input.ts";
import type { Services } from "./services.ts";

export function recordOf({ run, command }: Job, report: Report, packet: Packet | undefined): VerdictRecord {
  const { outcome, failure, coverage } = report;
  const onChange = packet?.isChange && outcome;
  return {
    run,
    mode: command.mode,
    at: new Date().toISOString(),
    commit: packet?.commit,
    cents: report.minutes.cents,
    end: failure ? (failure.cancelled ? "cancelled" : "failed") : outcome?.idle ? "idle" : "verdict",
    topic: topicOf(command),
    kind: kindOf(command),
    dissent: outcome?.dissent ?? [],
    findings: onChange ? toStore(report, run) : undefined,
    reviewed:
      onChange && coverage
        ? { commit: packet.commit, fingerprints: packet.fingerprints, unread: coverage.unread }
        : undefined,
    state: outcome?.state,
  };
}

function statusLine(report: Report, url: string | undefined): Inline {
  const text = clip(headline(report), 300);
  const open = report.coverage ? "" : counted(openFindings(report));
  const at = report.coverage ? md` at ${{ code: report.coverage.commit.slice(0, 7) }}` : "";
  return md`${url ? { text, url } : text}${at}${open ? md` · still open: ${open}` : ""}`;
}

type Posting = { job: Job; writer: Writer; status: Status; history: History; config: Config; services: Services };

/** Publishes a report. Every write in here is safe to repeat. Gives the verdict's URL. */
export async function deliver(
  { job, writer, status, history, config, services }: Posting,
  report: Report,
  record: VerdictRecord,
): Promise<string | undefined> {
  const { rolling } = modeOf(job.command);
  const { outcome, coverage } = report;
  const optional = (work: Promise<unknown>): Promise<unknown> =>
    work.catch((error) => services.onWarning?.(messageOf(error)));
  const earlier = history.verdicts.filter(({ id, record: { end } }) => id !== job.run && end === "verdict");

  // A label's first huddle was asked for, and is posted whatever it finds.
  const routine =
    job.auto &&
    writer.thread.pull &&
    coverage &&
    (rolling || earlier.some(({ record: { kind } }) => kind === record.kind));
  const whole = routine && grounded(report).length === 0 ? chunksOf(writer, report, {}) : undefined;
  const below = whole
    ? ["<details><summary>The latest review</summary>", ...whole.body, ...whole.appendix, "</details>"]
    : [];
  const quiet = !!whole && status.keep(record, below);

  let url: string | undefined;
  if (!quiet) {
    const refused = await postElsewhere(writer, outcome?.posts ?? []);
    const told = outcome ? { ...report, outcome: { ...outcome, lead: [...refused, ...(outcome.lead ?? [])] } } : report;
    url = await postVerdict(writer, told, {
      record,
      threads: config.threads,
      maxThreads: config.max_threads,
      under: job.under,
      credit: services.credit,
    });
  }
  await optional(
    postFixed(
      writer,
      report.earlier.filter(({ fixed }) => fixed && fixed.commit === record.commit),
      record.commit,
    ),
  );

  const replaces = rolling && writer.thread.pull && coverage && (!quiet || outcome?.settled?.length);
  const outdated = earlier
    .filter(({ record: { mode, topic } }) => replaces && mode === record.mode && topic === record.topic)
    .flatMap(({ notes }) => notes.filter((note) => !note.minimized && !history.status?.notes.includes(note)));
  status.copyFindings(record);
  const ended = status.end(statusLine(report, url), record.cents, quiet ? below : []);
  await Promise.all([
    optional(
      collapse(
        writer,
        outdated.map(({ nodeId }) => nodeId),
      ),
    ),
    quiet ? ended : optional(ended),
  ]);
  return url ?? status.url;
}
