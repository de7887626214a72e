import { checkComment, checkPost, checkWrite } from "../access.ts";
import { found, unprocessable } from "../refusal.ts";
import { reviewCommentView, reviewView, threadView } from "./posts.ts";
import { findNode, nodeView } from "./queries.ts";

/** The viewer's draft, named by its own id or by its pull request's. */
function findDraft(request, { pullRequestReviewId, pullRequestId }) {
  const { issue: pull, item } = pullRequestReviewId
    ? findNode(request, pullRequestReviewId, ["PullRequestReview"])
    : findNode(request, pullRequestId, ["PullRequest"]);
  checkWrite(request.viewer, pull.repo);
  const review = pullRequestReviewId
    ? item
    : found(pull.reviewing.pendingOf(request.viewer.login), "No pending review");
  if (review.state !== "PENDING") throw unprocessable("The review has already been submitted");
  return { pull, review };
}

const handlers = {
  addPullRequestReview({ pullRequestId, commitOID, body, event, threads }, request) {
    const { world, viewer } = request;
    const pull = findNode(request, pullRequestId, ["PullRequest"]).item;
    checkPost(viewer, pull, body);
    for (const thread of threads ?? []) checkComment(viewer, pull, thread.body);
    if (event && event !== "APPROVE" && !threads?.length) checkComment(viewer, pull, body ?? "");
    const review = pull.reviewing.start(viewer.login, { body, commit: commitOID, threads });
    if (event) world.notify(pull, "review", pull.reviewing.submit(review, event).body);
    return { pullRequestReview: reviewView(viewer, pull, review) };
  },

  addPullRequestReviewThread(input, request) {
    const { pull, review } = findDraft(request, input);
    checkComment(request.viewer, pull, input.body);
    const thread = pull.reviewing.addThread(review, input, input.body);
    // A bad anchor fails silently.
    return { thread: thread ? threadView(request.viewer, pull, thread) : null };
  },

  addPullRequestReviewThreadReply(input, request) {
    const { world, viewer } = request;
    const { item: thread, issue: pull } = findNode(request, input.pullRequestReviewThreadId, [
      "PullRequestReviewThread",
    ]);
    checkComment(viewer, pull, input.body);
    // A reply that names no review still vanishes into the viewer's draft, if there is one.
    const draft = pull.reviewing.pendingOf(viewer.login);
    if (input.pullRequestReviewId && findDraft(request, input).review !== draft) {
      throw unprocessable("The review and the thread belong to different pull requests");
    }
    const reply = pull.reviewing.addComment(draft ?? pull.reviewing.wrapper(viewer.login), thread, input.body);
    if (!draft) world.notify(pull, "reply", reply.body);
    return { comment: reviewCommentView(viewer, pull, reply) };
  },

  submitPullRequestReview(input, request) {
    const { pull, review } = findDraft(request, input);
    checkPost(request.viewer, pull, input.body);
    request.world.notify(pull, "review", pull.reviewing.submit(review, input.event, input.body).body);
    return { pullRequestReview: reviewView(request.viewer, pull, review) };
  },

  deletePullRequestReview(input, request) {
    const { pull, review } = findDraft(request, input);
    pull.reviewing.discard(review);
    return { pullRequestReview: reviewView(request.viewer, pull, review) };
  },

  minimizeComment({ subjectId, classifier }, request) {
    const record = findNode(request, subjectId, ["IssueComment", "PullRequestReview", "PullRequestReviewComment"]);
    checkWrite(request.viewer, record.repo);
    Object.assign(record.item, { minimized: true, minimizedReason: classifier.toLowerCase() });
    return { minimizedComment: nodeView(request.viewer, record) };
  },
};

export const mutations = Object.fromEntries(
  Object.entries(handlers).map(([name, handle]) => [
    name,
    ({ input }, request) => ({ clientMutationId: input.clientMutationId ?? null, ...handle(input, request) }),
  ]),
);
