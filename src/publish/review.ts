import { pack } from "../common/lists.ts";
import { capitalised } from "../common/text.ts";
import type { Anchor } from "../findings/finding.ts";
import { statusOf } from "../github/client.ts";
import { markerOf } from "../state/records.ts";
import type { Posted, Writer } from "./writer.ts";

/** GraphQL requests die after ten seconds. */
const MUTATIONS_PER_REQUEST = 12;

export type NewThread = { path: string; anchor: Anchor; body: string; replies: string[] };

export const folded = ({ body, replies }: Pick<NewThread, "body" | "replies">): string =>
  [body, ...replies.map((reply) => reply.replace(/^/gm, "> "))].join("\n\n");

/** Runs one mutation for each input, several to a request, and gives their payloads in order. */
async function mutate<T>({ github }: Writer, name: string, fields: string, inputs: object[]): Promise<T[]> {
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

export const collapse = (writer: Writer, nodeIds: string[]): Promise<unknown> =>
  mutate(
    writer,
    "minimizeComment",
    "clientMutationId",
    nodeIds.map((subjectId) => ({ subjectId, classifier: "OUTDATED" })),
  );

/** A draft left by a crash blocks every other review. Other workflows share our login, so only marked ones go. */
export async function clearDrafts(writer: Writer): Promise<void> {
  const ours = writer.thread.drafts.filter(({ ours, body }) => ours && markerOf(body));
  await mutate(
    writer,
    "deletePullRequestReview",
    "clientMutationId",
    ours.map(({ nodeId }) => ({ pullRequestReviewId: nodeId })),
  );
  writer.thread.drafts = writer.thread.drafts.filter((draft) => !ours.includes(draft));
}

/** Only a pending review can carry replies, and still send one mail for it all. */
async function throughDraft(writer: Writer, commitOID: string, body: string, threads: NewThread[]): Promise<Posted> {
  type Review = { pullRequestReview: { id: string; url: string; fullDatabaseId: string } };
  const fields = "pullRequestReview { id url fullDatabaseId }";
  const [draft] = await mutate<Review>(writer, "addPullRequestReview", fields, [
    { pullRequestId: writer.thread.nodeId, commitOID, body },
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
    writer,
    "addPullRequestReviewThread",
    "thread { id }",
    inputs,
  );
  if (opened.some(({ thread }) => !thread)) throw new Error("GitHub dropped a thread without an error.");
  const replies = threads.flatMap(({ replies }, index) =>
    replies.map((body) => ({ pullRequestReviewId, pullRequestReviewThreadId: opened[index]?.thread?.id, body })),
  );
  await mutate(writer, "addPullRequestReviewThreadReply", "comment { id }", replies);
  const [submitted] = await mutate<Review>(writer, "submitPullRequestReview", fields, [
    { pullRequestReviewId, event: "COMMENT", body },
  ]);
  const { url, fullDatabaseId } = (submitted as Review).pullRequestReview;
  return { kind: "review", id: Number(fullDatabaseId), url, body };
}

function inOneCall(writer: Writer, commit_id: string, body: string, threads: NewThread[]): Promise<Posted> {
  const { octokit, owner, repo } = writer.github;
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
  return writer.once(body, async () => {
    const { data } = await octokit.rest.pulls.createReview({
      owner,
      repo,
      pull_number: writer.thread.number,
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
  writer: Writer,
  { commit, threads, body }: Review,
): Promise<{ posted: Posted; threaded: boolean }> {
  const ways = [
    ...(threads.some(({ replies }) => replies.length)
      ? [{ threaded: true, draft: true, post: () => throughDraft(writer, commit, body(true), threads) }]
      : []),
    ...(threads.length
      ? [{ threaded: true, draft: false, post: () => inOneCall(writer, commit, body(true), threads) }]
      : []),
    { threaded: false, draft: false, post: () => inOneCall(writer, commit, body(false), []) },
  ];
  const landed = () => {
    const posted = writer.posted(body(true));
    return posted && { posted, threaded: threads.some((thread) => writer.posted(thread.body)) };
  };
  for (const { threaded, draft, post } of ways) {
    const earlier = landed();
    if (earlier) return earlier;
    try {
      await clearDrafts(writer);
      return { posted: await post(), threaded };
    } catch (error) {
      if (!draft && statusOf(error) !== 422) throw error;
      await writer.refresh();
    }
  }
  // After a force-push, GitHub may refuse any review of the commit that was read.
  return landed() ?? { posted: await writer.comment(body(false)), threaded: false };
}
