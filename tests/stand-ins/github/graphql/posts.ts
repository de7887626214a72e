// GraphQL views of what people write: comments, reviews and threads.
import { REACTIONS } from "../issue.ts";
import { isSeenBy } from "../reviews.ts";
import { isBot, timestamp } from "../world.ts";
import { commitView } from "./code.ts";
import { connection } from "./connection.ts";

export const actorView = (login: string | null) =>
  login && { __typename: isBot(login) ? "Bot" : "User", login: login.replace(/\[bot\]$/, "") };

/** Fields typed `User` cannot hold a `Bot`, so there a bot keeps its suffix. */
const userView = (login: string | null) => login && { __typename: "User", login };

export const postView = (viewer, issue, post) => ({
  id: post.nodeId,
  fullDatabaseId: String(post.id),
  url: post.url,
  body: post.body ?? "",
  createdAt: timestamp(post.createdAt),
  updatedAt: timestamp(post.updatedAt ?? post.editedAt ?? post.createdAt),
  lastEditedAt: post.editedAt ?? null,
  author: actorView(post.author),
  editor: actorView(post.editor ?? null),
  authorAssociation: issue.repo.associationOf(post.author),
  viewerDidAuthor: post.author === viewer.login,
  isMinimized: post.minimized,
  minimizedReason: post.minimizedReason ?? null,
  reactions(args) {
    const all = (post.reactions ?? []).map(({ content, user }) => ({
      content: REACTIONS[content],
      user: userView(user),
    }));
    return connection(
      all.filter(({ content }) => content === (args.content ?? content)),
      args,
      (it) => it,
    );
  },
});

export const commentView = (viewer, issue, comment) => ({
  __typename: "IssueComment",
  ...postView(viewer, issue, comment),
});

export const reviewView = (viewer, pull, review) => ({
  __typename: "PullRequestReview",
  ...postView(viewer, pull, review),
  state: review.state,
  submittedAt: review.submittedAt && timestamp(review.submittedAt),
  commit: () => commitView(pull.repo, review.commit),
  comments: (args) => connection(pull.reviewing.commentsOf(review), args, (it) => reviewCommentView(viewer, pull, it)),
});

const anchorView = (pull, thread) => ({
  path: thread.path,
  subjectType: thread.subjectType,
  originalLine: thread.line,
  originalStartLine: thread.startLine,
  line: () => pull.reviewing.position(thread).line,
  startLine: () => pull.reviewing.position(thread).startLine,
});

export function reviewCommentView(viewer, pull, comment) {
  const { thread } = pull.repo.world.find(comment.nodeId);
  return {
    __typename: "PullRequestReviewComment",
    ...postView(viewer, pull, comment),
    ...anchorView(pull, thread),
    state: comment.review.state === "PENDING" ? "PENDING" : "SUBMITTED",
    diffHunk: thread.diffHunk,
    outdated: () => pull.reviewing.position(thread).outdated,
    originalCommit: () => commitView(pull.repo, thread.review.commit),
    replyTo: () => (comment === thread.posts[0] ? null : reviewCommentView(viewer, pull, thread.posts[0])),
    pullRequestReview: () => reviewView(viewer, pull, comment.review),
  };
}

export const threadView = (viewer, pull, thread) => ({
  __typename: "PullRequestReviewThread",
  id: thread.nodeId,
  ...anchorView(pull, thread),
  diffSide: thread.side,
  isResolved: Boolean(thread.resolvedBy),
  resolvedBy: userView(thread.resolvedBy),
  isOutdated: () => pull.reviewing.position(thread).outdated,
  comments(args) {
    const seen = thread.posts.filter((post) => isSeenBy(viewer.login, post.review));
    return connection(seen, args, (it) => reviewCommentView(viewer, pull, it));
  },
});
