import { pack } from "../common/lists.ts";
import { capitalised } from "../common/text.ts";
import { statusOf } from "../github/client.ts";
import type { Anchor } from "../report/report.ts";
import type { Desk, Posted } from "./desk.ts";
import { markerOf } from "./records.ts";

/** GraphQL requests die after ten seconds. */
const MUTATIONS_PER_REQUEST = 12;

export type NewThread = { path: string; anchor: Anchor; body: string; replies: string[] };

export const folded = ({ body, replies }: Pick<NewThread, "body" | "replies">): string =>
  [body, ...replies.map((reply) => reply.replace(/^/gm, "> "))].join("\n\n");

/** Runs one mutation for each input, several to a request, and gives their payloads in order. */
async function mutate<T>({ github }: Desk, name: string, fields: string, inputs: object[]): Promise<T[]> {
  const type = capitalised(name);
  const payloads: T[] = [];
  for (const batch of pack(inputs, MUTATIONS_PER_REQUEST)) {
    const declared = batch.map((_, index) => `$m${index}: ${type}Input!`).join(", ");
    const calls = batch.map((_, index) => `m${index}: ${name}(input: $m${index}) { ${fields} }`).join(" ");
    const variables = Object.fromEntries(batch.map((input, index) => [`m${index}`, input]));
    payloads.push(
      ...Object.values(
        await github.octokit.graphql<Record<string, T>>(`mutation ${type}(${declared}) { ${calls} }`, variables),
      ),
    );
  }
  return payloads;
}

export const collapse = (desk: Desk, nodeIds: string[]): Promise<unknown> =>
  mutate(
    desk,
    "minimizeComment",
    "clientMutationId",
    nodeIds.map((subjectId) => ({ subjectId, classifier: "OUTDATED" })),
  );

/** A draft left by a crash blocks every other review. Other workflows share our login, so only marked ones go. */
export async function clearDrafts(desk: Desk): Promise<void> {
  const ours = desk.thread.drafts.filter(({ ours, body }) => ours && markerOf(body));
  await mutate(
    desk,
    "deletePullRequestReview",
    "clientMutationId",
    ours.map(({ nodeId }) => ({ pullRequestReviewId: nodeId })),
  );
  desk.thread.drafts = desk.thread.drafts.filter((draft) => !ours.includes(draft));
}

/** Only a pending review can carry replies, and still send one mail for it all. */
async function throughDraft(desk: Desk, commitOID: string, body: string, threads: NewThread[]): Promise<Posted> {
  type Review = { pullRequestReview: { id: string; url: string; fullDatabaseId: string } };
  const fields = "pullRequestReview { id url fullDatabaseId }";
  const [draft] = await mutate<Review>(desk, "addPullRequestReview", fields, [
    { pullRequestId: desk.thread.nodeId, commitOID, body },
  ]);
  const pullRequestReviewId = draft?.pullRequestReview.id;
  const inputs = threads.map(({ path, body, anchor: { side, from, to } }) => ({
    pullRequestReviewId,
    path,
    body,
    side,
    line: to,
    ...(from < to && { startSide: side, startLine: from }),
  }));
  const opened = await mutate<{ thread: { id: string } | null }>(
    desk,
    "addPullRequestReviewThread",
    "thread { id }",
    inputs,
  );
  if (opened.some(({ thread }) => !thread)) throw new Error("GitHub dropped a thread without an error.");
  const replies = threads.flatMap(({ replies }, index) =>
    replies.map((body) => ({ pullRequestReviewId, pullRequestReviewThreadId: opened[index]?.thread?.id, body })),
  );
  await mutate(desk, "addPullRequestReviewThreadReply", "comment { id }", replies);
  const [submitted] = await mutate<Review>(desk, "submitPullRequestReview", fields, [
    { pullRequestReviewId, event: "COMMENT", body },
  ]);
  const { url, fullDatabaseId } = (submitted as Review).pullRequestReview;
  return { kind: "review", id: Number(fullDatabaseId), url, body };
}

function inOneCall(desk: Desk, commit_id: string, body: string, threads: NewThread[]): Promise<Posted> {
  const { octokit, owner, repo } = desk.github;
  const comments = threads.map((thread) => {
    const { side, from, to } = thread.anchor;
    return {
      path: thread.path,
      body: folded(thread),
      side,
      line: to,
      ...(from < to && { start_side: side, start_line: from }),
    };
  });
  return desk.once(body, async () => {
    const { data } = await octokit.rest.pulls.createReview({
      owner,
      repo,
      pull_number: desk.thread.number,
      commit_id,
      event: "COMMENT",
      body,
      comments,
    });
    return { kind: "review", id: Number(data.id), url: data.html_url, body };
  });
}

export type Review = { commit: string; threads: NewThread[]; body(withThreads: boolean): string };

/** Posts a review by the best way that GitHub accepts, and says whether its threads were opened. */
export async function postReview(
  desk: Desk,
  { commit, threads, body }: Review,
): Promise<{ posted: Posted; threaded: boolean }> {
  const ways = [
    ...(threads.some(({ replies }) => replies.length)
      ? [{ threaded: true, draft: true, post: () => throughDraft(desk, commit, body(true), threads) }]
      : []),
    ...(threads.length
      ? [{ threaded: true, draft: false, post: () => inOneCall(desk, commit, body(true), threads) }]
      : []),
    { threaded: false, draft: false, post: () => inOneCall(desk, commit, body(false), []) },
  ];
  const landed = () => {
    const posted = desk.posted(body(true));
    return posted && { posted, threaded: threads.some((thread) => desk.posted(thread.body)) };
  };
  for (const { threaded, draft, post } of ways) {
    const earlier = landed();
    if (earlier) return earlier;
    try {
      await clearDrafts(desk);
      return { posted: await post(), threaded };
    } catch (error) {
      if (!draft && statusOf(error) !== 422) throw error;
      await desk.refresh();
    }
  }
  // After a force-push, GitHub may refuse any review of the commit that was read.
  return landed() ?? { posted: await desk.comment(body(false)), threaded: false };
}
