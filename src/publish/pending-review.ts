import { pack } from "../common/lists.ts";
import { capitalised } from "../common/text.ts";
import type { Anchor } from "../findings/finding.ts";
import type { Posted, Writer } from "./writer.ts";

/** GraphQL requests die after ten seconds. */
const MUTATIONS_PER_REQUEST = 12;
const REVIEW_FIELDS = "pullRequestReview { id url fullDatabaseId }";

export type NewThread = { path: string; anchor: Anchor; body: string; replies: string[] };
export type ThreadReply = { threadNodeId: string; body: string };
type Contents = { commit: string; body: string; threads?: NewThread[]; replies?: ThreadReply[] };
type ReviewPayload = { pullRequestReview: { id: string; url: string; fullDatabaseId: string } };

/** Runs one mutation for each input, several to a request, and gives their payloads in order. */
async function mutate<T>(
  { github }: Writer,
  name: string,
  inputs: object[],
  fields = "clientMutationId",
): Promise<T[]> {
  const type = capitalised(name);
  const payloads: T[] = [];
  for (const batch of pack(inputs, MUTATIONS_PER_REQUEST)) {
    const declared = batch.map((_, index) => `$m${index}: ${type}Input!`).join(", ");
    const calls = batch.map((_, index) => `m${index}: ${name}(input: $m${index}) { ${fields} }`).join(" ");
    const variables = Object.fromEntries(batch.map((input, index) => [`m${index}`, input]));
    const answer = await github.octokit.graphql<Record<string, T>>(
      `mutation ${type}(${declared}) { ${calls} }`,
      variables,
    );
    payloads.push(...Object.values(answer));
  }
  return payloads;
}

export async function collapse(writer: Writer, nodeIds: string[]): Promise<void> {
  const inputs = nodeIds.map((subjectId) => ({ subjectId, classifier: "OUTDATED" }));
  await mutate(writer, "minimizeComment", inputs);
}

/** A pending review left by a crash blocks every other review. */
export async function clearDrafts(writer: Writer): Promise<void> {
  const inputs = writer.takeDrafts().map(({ nodeId }) => ({ pullRequestReviewId: nodeId }));
  await mutate(writer, "deletePullRequestReview", inputs);
}

/** Opens the threads, and gives the replies that belong under them. */
async function openThreads(writer: Writer, pullRequestReviewId: string, threads: NewThread[]): Promise<ThreadReply[]> {
  const inputs = threads.map(({ path, body, anchor: { side, from, to } }) => {
    const start = from < to ? { startSide: side, startLine: from } : {};
    return { pullRequestReviewId, path, body, side, line: to, ...start };
  });
  type Payload = { thread: { id: string } | null };
  const opened = await mutate<Payload>(writer, "addPullRequestReviewThread", inputs, "thread { id }");
  return threads.flatMap(({ replies }, index) => {
    const threadNodeId = opened[index]?.thread?.id;
    if (!threadNodeId) throw new Error("GitHub dropped a thread without an error.");
    return replies.map((body) => ({ threadNodeId, body }));
  });
}

/** Only a pending review can carry replies, and still send one mail for it all. */
export async function postPendingReview(writer: Writer, contents: Contents): Promise<Posted> {
  const { commit, body, threads = [], replies = [] } = contents;
  const start = { pullRequestId: writer.conversation.nodeId, commitOID: commit, body };
  const [pending] = await mutate<ReviewPayload>(writer, "addPullRequestReview", [start], REVIEW_FIELDS);
  const { id: pullRequestReviewId, url, fullDatabaseId } = (pending as ReviewPayload).pullRequestReview;

  const allReplies = [...(await openThreads(writer, pullRequestReviewId, threads)), ...replies];
  const inputs = allReplies.map((reply) => ({
    pullRequestReviewId,
    pullRequestReviewThreadId: reply.threadNodeId,
    body: reply.body,
  }));
  await mutate(writer, "addPullRequestReviewThreadReply", inputs, "comment { id }");
  await mutate(writer, "submitPullRequestReview", [{ pullRequestReviewId, event: "COMMENT", body }], REVIEW_FIELDS);
  return { kind: "review", id: Number(fullDatabaseId), url, body };
}
