import { messageOf } from "../common/failure.ts";
import { clip } from "../common/text.ts";
import type { Finding } from "../findings/finding.ts";
import { idsSettledAs } from "../findings/lifecycle.ts";
import { collapse } from "../publish/pending-review.ts";
import { postElsewhere } from "../publish/post-elsewhere.ts";
import { postFixed } from "../publish/post-fixed.ts";
import { postVerdict, renderVerdict } from "../publish/post-verdict.ts";
import { shouldNotify } from "../publish/should-notify.ts";
import type { StatusComment } from "../publish/status-comment.ts";
import { type Inline, md } from "../report/blocks.ts";
import type { Report } from "../report/report.ts";
import { standingLine } from "../report/standing.ts";
import { headline } from "../report/verdict.ts";
import type { History } from "../state/history.ts";
import type { StatusRecord, VerdictRecord } from "../state/schema.ts";
import { withCopy, withQuietVerdict } from "../state/status-record.ts";
import { modeOf } from "./3-select-mode.ts";
import type { Context } from "./context.ts";
import { rememberDismissals } from "./direct/memory.ts";
import type { Job } from "./job.ts";
import type { Services } from "./services.ts";

export type Finished = {
  job: Job;
  report: Report;
  record: VerdictRecord;
  status: StatusComment;
  /** The status comment's record while the run goes on, and once it has been answered. */
  running: StatusRecord;
  ended: StatusRecord;
};

const earlierVerdicts = ({ verdicts }: History, { run }: Job): History["verdicts"] =>
  verdicts.filter(({ id }) => id !== run);

/** A label's first huddle was asked for, and is posted whatever it finds. A rolling review never was. */
function isRoutine({ job, record, report }: Finished, history: History): boolean {
  if (!job.auto || !report.standing) return false;
  const hasRunBefore = earlierVerdicts(history, job).some((earlier) => earlier.record.kind === record.kind);
  return modeOf(job.command).rolling === true || hasRunBefore;
}

/** A second try at one commit that fails as the first did tells nobody anything new. */
function failedAgain({ job, record, report }: Finished, history: History): boolean {
  const last = earlierVerdicts(history, job).at(-1)?.record;
  const sameTry = last?.kind === record.kind && last.commit === record.commit;
  return job.auto && sameTry && last.end === "failed" && record.end === "failed" && report.findings.length === 0;
}

/** The earlier verdicts that this one replaces. */
function outdatedNodeIds({ job, record, report }: Finished, history: History): string[] {
  if (!modeOf(job.command).rolling || !record.review || !report.coverage) return [];
  const replaced = earlierVerdicts(history, job).filter(
    ({ record: { end, mode, topic } }) => end === "verdict" && mode === record.mode && topic === record.topic,
  );
  const notes = replaced.flatMap((verdict) => verdict.notes);
  return notes.filter((note) => !note.minimized && !history.status?.notes.includes(note)).map(({ nodeId }) => nodeId);
}

function statusLine(report: Report, url: string | undefined): Inline {
  const { standing } = report;
  const text = clip(standing ? standingLine(standing) : headline(report), 300);
  const line = url ? { text, url } : text;
  return standing ? md`${line} at ${{ code: standing.commit.slice(0, 7) }}` : line;
}

/** The findings that seats conceded in this run. The reason worth remembering is the seat's own. */
function conceded({ outcome, earlier, minutes }: Report): Finding[] {
  const ids = idsSettledAs("conceded", outcome?.settled);
  return earlier.flatMap((finding) => {
    const why = minutes.said.findLast(({ seat }) => seat === finding.seat)?.lead ?? "";
    const { id, dismissal } = finding;
    return ids.includes(id) && dismissal?.how === "conceded" ? { ...finding, dismissal: { ...dismissal, why } } : [];
  });
}

async function postAloud({ job, report, record }: Finished, context: Context, services: Services): Promise<string> {
  const { writer, config } = context;
  const { outcome } = report;
  const lead = [...(await postElsewhere(writer, outcome?.posts ?? [])), ...(outcome?.lead ?? [])];
  const closing = [...(outcome?.closing ?? []), ...(await rememberDismissals(conceded(report), job, context))];
  const told = outcome ? { ...report, outcome: { ...outcome, lead, closing } } : report;
  return postVerdict(writer, told, {
    record,
    threads: config.threads,
    maxThreads: config.max_threads,
    under: job.under,
    credit: services.credit,
    onWarning: (message) => services.onWarning?.(message),
  });
}

/** The status comment with the whole verdict folded into it, if nobody needs to be told and it fits. */
function asQuiet(
  finished: Finished,
  { writer, history }: Context,
): { record: StatusRecord; below: string[] } | undefined {
  const { report, status } = finished;
  if (shouldNotify(report, isRoutine(finished, history)) && !failedAgain(finished, history)) return undefined;
  const { body, appendix } = renderVerdict(writer, report);
  const below = ["<details><summary>The latest review</summary>", ...body, ...appendix, "</details>"];
  const copied = withCopy(finished.ended, finished.record, () => true);
  const record = withQuietVerdict(copied, finished.record);
  return status.fits(record, below) ? { record, below } : undefined;
}

/** Every write in here is safe to repeat. Gives the verdict's URL. */
export async function publishReport(
  finished: Finished,
  context: Context,
  services: Services,
): Promise<string | undefined> {
  const { job, report, record, status } = finished;
  const { writer, history } = context;
  const onWarning = (message: string): void => services.onWarning?.(message);
  const optional = (work: Promise<void>): Promise<void> => work.catch((error) => onWarning(messageOf(error)));
  const copied = (statusRecord: StatusRecord): StatusRecord =>
    withCopy(statusRecord, record, (each) => status.fits(each));

  const quiet = asQuiet(finished, context);
  let url: string | undefined;
  try {
    url = quiet ? undefined : await postAloud(finished, context, services);
  } catch (error) {
    // Its findings must not be forgotten with a page that GitHub refused.
    await optional(status.end(copied(finished.running), "the verdict could not be posted whole"));
    throw error;
  }

  const fixedIds = idsSettledAs("fixed", report.outcome?.settled);
  const fixed = report.earlier.filter((finding) => finding.fixed && fixedIds.includes(finding.id));
  await optional(postFixed(writer, { run: job.run, commit: record.commit ?? "", findings: fixed, onWarning }));

  const line = statusLine(report, url);
  const replacesEarlier = !quiet || fixed.length > 0;
  await Promise.all([
    quiet ? status.end(quiet.record, line, quiet.below) : optional(status.end(copied(finished.ended), line)),
    optional(collapse(writer, replacesEarlier ? outdatedNodeIds(finished, history) : [])),
  ]);
  return url ?? status.url;
}
