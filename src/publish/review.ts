import { messageOf } from "../common/failure.ts";
import { statusOf } from "../github/client.ts";
import { clearDrafts, type NewThread, postPendingReview } from "./pending-review.ts";
import type { Posted, Writer } from "./writer.ts";

export type NewReview = {
  commit: string;
  threads: NewThread[];
  /** Without threads, the body holds their findings. */
  body(withThreads: boolean): string;
  onWarning(message: string): void;
};

type Published = { posted: Posted; withThreads: boolean };
type Way = { name: string; withThreads: boolean; isPending?: boolean; post(): Promise<Posted> };

export const asOneComment = ({ body, replies }: NewThread): string =>
  [body, ...replies.map((reply) => reply.replace(/^/gm, "> "))].join("\n\n");

function postInOneCall(writer: Writer, commit: string, body: string, threads: NewThread[]): Promise<Posted> {
  const { octokit, owner, repo } = writer.github;
  const comments = threads.map((thread) => {
    const { side, from, to } = thread.anchor;
    const start = from < to ? { start_side: side, start_line: from } : {};
    return { path: thread.path, body: asOneComment(thread), side, line: to, ...start };
  });
  return writer.postOnce(body, async () => {
    const pull = { owner, repo, pull_number: writer.conversation.number, commit_id: commit };
    const { data } = await octokit.rest.pulls.createReview({ ...pull, event: "COMMENT", body, comments });
    return { kind: "review", id: Number(data.id), url: data.html_url, body };
  });
}

/** The best first. */
function waysToPost(writer: Writer, { commit, threads, body }: NewReview): Way[] {
  const ways: Way[] = [];
  if (threads.some(({ replies }) => replies.length > 0)) {
    const post = () => postPendingReview(writer, { commit, body: body(true), threads });
    ways.push({ name: "The pending review", withThreads: true, isPending: true, post });
  }
  if (threads.length > 0) {
    const post = () => postInOneCall(writer, commit, body(true), threads);
    ways.push({ name: "The review with threads", withThreads: true, post });
  }
  ways.push({ name: "The review", withThreads: false, post: () => postInOneCall(writer, commit, body(false), []) });
  return ways;
}

function findPublished(writer: Writer, { threads, body }: NewReview): Published | undefined {
  const posted = writer.findPosted(body(true));
  return posted && { posted, withThreads: threads.some((thread) => writer.findPosted(thread.body)) };
}

/** Posts a review in the best way that GitHub accepts, and says whether its threads were opened. */
export async function postReview(writer: Writer, review: NewReview): Promise<Published> {
  for (const { name, withThreads, isPending, post } of waysToPost(writer, review)) {
    const earlier = findPublished(writer, review);
    if (earlier) return earlier;
    try {
      await clearDrafts(writer);
      return { posted: await post(), withThreads };
    } catch (error) {
      if (!isPending && statusOf(error) !== 422) throw error;
      review.onWarning(`${name} failed, so a plainer way is tried: ${messageOf(error)}`);
      await writer.refresh();
    }
  }
  // After a force-push, GitHub may refuse any review of the commit that was read.
  return findPublished(writer, review) ?? { posted: await writer.comment(review.body(false)), withThreads: false };
}
