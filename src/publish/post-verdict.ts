import { messageOf } from "../common/failure.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import type { Anchor, Finding } from "../findings/finding.ts";
import { isUncertain, writeOnce } from "../github/client.ts";
import { type Block, md } from "../report/blocks.ts";
import { grounded, threadOf } from "../report/findings.ts";
import { render, toText } from "../report/markdown.ts";
import type { Locator, Post, Report } from "../report/report.ts";
import { type Layout, verdict } from "../report/verdict.ts";
import { marker, seal, type VerdictRecord } from "../state/records.ts";
import { MAX_BODY, type Pages, paginate } from "./pages.ts";
import { folded, type NewThread, postReview } from "./review.ts";
import type { Writer } from "./writer.ts";

export type Delivery = {
  record: VerdictRecord;
  threads: "all" | "blockers" | "none";
  maxThreads: number;
  /** The review comment under which the answer goes. */
  under?: number | undefined;
  credit?: string | undefined;
};

/** The id under which a finding's thread is marked, and under which later runs track it. */
export const trackingId = (run: string, finding: Finding): string => `${run}-${finding.id}`;

const locator =
  (repositoryUrl: string, commit = "HEAD"): Locator =>
  ({ path, anchor }) => {
    const text = `${path}:${anchor?.from}`;
    const url = `${repositoryUrl}/blob/${commit}/${path.split("/").map(encodeURIComponent).join("/")}#L${anchor?.from}-L${anchor?.to}`;
    return anchor?.side === "RIGHT" ? { text, url } : md`${{ code: text }} (removed)`;
  };

function threadsFor(report: Report, { record, threads, maxThreads }: Delivery): Map<Finding, NewThread> {
  const severities = { all: ["blocker", "concern"], blockers: ["blocker"], none: [] as string[] }[threads];
  const candidates = grounded(report)
    .filter(({ anchor, severity }) => anchor?.inDiff && severities.includes(severity))
    .map((finding): [Finding, NewThread] => {
      const id = trackingId(record.run, finding);
      const [body = "", ...replies] = threadOf(finding).map(
        (text, index, all) => `${marker(id, index + 1, all.length)}\n\n${text}`,
      );
      return [finding, { path: finding.path, anchor: finding.anchor as Anchor, body, replies }];
    });
  return new Map(candidates.filter(([, thread]) => folded(thread).length <= MAX_BODY).slice(0, maxThreads));
}

export function chunksOf(writer: Writer, report: Report, layout: Layout): { body: string[]; appendix: string[] } {
  const { body, appendix } = verdict(report, {
    locate: locator(writer.thread.repository.url, report.coverage?.commit),
    ...layout,
  });
  const style = { said: report.minutes.said };
  return { body: render(body, style), appendix: render(appendix, style) };
}

/** Posts the verdict: a review on a pull request, and otherwise a comment. Safe to repeat. Gives its URL. */
export async function postVerdict(writer: Writer, report: Report, delivery: Delivery): Promise<string> {
  const { record, under, credit } = delivery;
  const data = seal(writer.thread, record.run, record);
  const commit = writer.thread.pull && !under && report.coverage?.commit;
  const threads = threadsFor(report, delivery);
  const layouts = new Map<boolean, Pages>();
  const pages = (withThreads: boolean): Pages =>
    getOrCreate(layouts, withThreads, () => {
      const threaded = withThreads ? [...threads.keys()] : [];
      const { body, appendix } = chunksOf(writer, report, { threaded, inThread: !!under, ...(credit && { credit }) });
      return paginate(record.run, data, under ? [...body, ...appendix] : body, under ? [] : appendix);
    });
  const { posted, threaded } = commit
    ? await postReview(writer, {
        commit,
        threads: [...threads.values()],
        body: (withThreads) => pages(withThreads).opening,
      })
    : { posted: await writer.comment(pages(false).opening, under), threaded: false };
  await writer.complete(posted, pages(threaded), under);
  return posted.url;
}

/** A short answer that is no verdict. Gives its URL. */
export async function postNote(writer: Writer, id: string, blocks: Block[], under?: number): Promise<string> {
  const pages = paginate(id, "", render(blocks));
  const posted = await writer.comment(pages.opening, under);
  for (const page of pages.pages.slice(1)) await writer.comment(page, under);
  return posted.url;
}

/** Makes a mode's writes elsewhere. One that GitHub refuses does not stop the rest, and is described in the result. */
export async function postElsewhere(writer: Writer, posts: Post[]): Promise<Block[]> {
  const { octokit, owner, repo } = writer.github;
  const refused: Block[] = [];
  for (const post of posts) {
    try {
      if ("label" in post) {
        const add = () =>
          octokit.rest.issues.addLabels({ owner, repo, issue_number: writer.thread.number, labels: [post.label] });
        await writeOnce(writer.github, add, async () => undefined); // Adding a label twice is harmless.
        continue;
      }
      const there = await writer.at(post.on);
      if (there.posted(marker(post.key))) continue;
      await writer.spaced();
      await postNote(there, post.key, [
        ...post.blocks,
        md`<sub>From ${{ text: "the huddle", url: writer.thread.url }}</sub>`,
      ]);
    } catch (error) {
      if (isUncertain(error)) throw error;
      refused.push(
        md`Could not ${"label" in post ? md`add the label ${{ code: post.label }}` : `write on PR ${post.on}`}: ${messageOf(error)}`,
      );
    }
  }
  return refused;
}

/** Tells the thread of each fixed finding. */
export async function postFixed(writer: Writer, fixedNow: Finding[], commit = ""): Promise<void> {
  for (const finding of fixedNow) {
    const id = `${finding.run}-${finding.id}`;
    const why = finding.fixed?.how ?? "";
    const opening = writer.posted(marker(id));
    if (!opening) continue;
    await writer.spaced();
    await writer.comment(
      `${marker(`fixed-${id}`)}\n\n${toText([md`**Fixed** as of ${{ code: commit.slice(0, 7) }}: ${why.slice(0, 2000)}`])}`,
      opening.id,
    );
  }
}
