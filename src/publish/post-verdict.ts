import { fileUrl } from "../common/file-url.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import type { Finding, Severity } from "../findings/finding.ts";
import { threadId } from "../findings/id.ts";
import { md } from "../report/blocks.ts";
import { threadOf } from "../report/findings.ts";
import { render } from "../report/markdown.ts";
import type { Locator, Report } from "../report/report.ts";
import { type Layout, verdict } from "../report/verdict.ts";
import { encodeRecord, marker } from "../state/records.ts";
import type { VerdictRecord } from "../state/schema.ts";
import { MAX_BODY, type Pages, paginate } from "./pages.ts";
import type { NewThread } from "./pending-review.ts";
import { asOneComment, postReview } from "./review.ts";
import type { Writer } from "./writer.ts";

const GETS_A_THREAD = { all: ["blocker", "concern"], blockers: ["blocker"], none: [] } satisfies Record<
  string,
  Severity[]
>;

export type NewVerdict = {
  record: VerdictRecord;
  threads: keyof typeof GETS_A_THREAD;
  maxThreads: number;
  /** The review comment under which the answer goes. */
  under?: number | undefined;
  credit?: string | undefined;
  onWarning(message: string): void;
};

const linkToCode =
  (repositoryUrl: string, commit: string): Locator =>
  ({ path, anchor }) => {
    if (!anchor) return { code: path };
    const text = `${path}:${anchor.from}`;
    const file = fileUrl(repositoryUrl, commit, path);
    return anchor.side === "RIGHT"
      ? { text, url: `${file}#L${anchor.from}-L${anchor.to}` }
      : md`${{ code: text }} (removed)`;
  };

function toThread(finding: Finding): NewThread | undefined {
  const { path, anchor } = finding;
  if (!anchor?.inDiff) return undefined;
  const texts = threadOf(finding);
  const [body = "", ...replies] = texts.map(
    (text, index) => `${marker(threadId(finding), index + 1, texts.length)}\n\n${text}`,
  );
  const thread = { path, anchor, body, replies };
  return asOneComment(thread).length <= MAX_BODY ? thread : undefined;
}

function chooseThreads({ findings }: Report, { threads, maxThreads }: NewVerdict): Map<Finding, NewThread> {
  const severities: Severity[] = GETS_A_THREAD[threads];
  const chosen = new Map<Finding, NewThread>();
  for (const finding of findings) {
    const isWanted = chosen.size < maxThreads && !finding.folded && severities.includes(finding.severity);
    const thread = isWanted ? toThread(finding) : undefined;
    if (thread) chosen.set(finding, thread);
  }
  return chosen;
}

export function renderVerdict(
  writer: Writer,
  report: Report,
  layout: Layout = {},
): { body: string[]; appendix: string[] } {
  const commit = report.coverage?.commit ?? report.standing?.commit ?? "HEAD";
  const { body, appendix } = verdict(report, {
    locate: linkToCode(writer.conversation.repository.url, commit),
    ...layout,
  });
  const style = { said: report.minutes.said };
  return { body: render(body, style), appendix: render(appendix, style) };
}

/** Posts the verdict: a review on a pull request, and otherwise a comment. Safe to repeat. Gives its URL. */
export async function postVerdict(writer: Writer, report: Report, options: NewVerdict): Promise<string> {
  const { record, under, credit, onWarning } = options;
  const data = encodeRecord(writer.conversation, record.run, record);
  const threads = chooseThreads(report, options);

  function layOut(withThreads: boolean): Pages {
    const threaded = withThreads ? [...threads.keys()] : [];
    const { body, appendix } = renderVerdict(writer, report, { threaded, inThread: under !== undefined, credit });
    // A reply is never edited, so its appendix cannot be added later.
    return under ? paginate(record.run, data, [...body, ...appendix]) : paginate(record.run, data, body, appendix);
  }
  const layouts = new Map<boolean, Pages>();
  const pages = (withThreads: boolean): Pages => getOrCreate(layouts, withThreads, () => layOut(withThreads));

  const reviewed = writer.conversation.pull && !under ? report.coverage : undefined;
  const body = (withThreads: boolean): string => pages(withThreads).opening;
  const { posted, withThreads } = reviewed
    ? await postReview(writer, { commit: reviewed.commit, threads: [...threads.values()], body, onWarning })
    : { posted: await writer.comment(body(false), under), withThreads: false };
  await writer.complete(posted, pages(withThreads), under);
  return posted.url;
}
