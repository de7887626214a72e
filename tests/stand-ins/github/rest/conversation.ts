import { checkComment, checkPost } from "../access.ts";
import { found, Refusal, unprocessable } from "../refusal.ts";
import { issueJson, postJson, reviewCommentJson, reviewJson, userJson } from "../shapes.ts";
import { paged } from "./paging.ts";

/** Finds an object by its REST id, within the repository and pull request that the URL names. */
function lookUp({ world, repo, issue }, type: string, id: number) {
  const record = world.find(`${type}_${id}`);
  return found(record?.repo === repo && record.issue === (issue ?? record.issue) && record);
}

const reactTo = (type: string) => (request) => {
  const { viewer, params, body } = request;
  const { item, issue } = lookUp(request, type, params.comment_id);
  checkPost(viewer, issue);
  const before = item.reactions.length;
  issue.react(item, body.content, viewer.login);
  return {
    status: item.reactions.length > before ? 201 : 200,
    body: { content: body.content, user: userJson(viewer.login) },
  };
};

export const conversationRoutes = {
  "issues/create"({ world, viewer, repo, body: { title, body = "", labels = [] } }) {
    if (!repo.hasIssues) throw new Refusal(410, "Issues has been disabled in this repository.");
    const issue = repo.issue({ title, body, labels, author: viewer.login });
    world.notify(issue, "issue", body);
    return { status: 201, body: issueJson(issue) };
  },

  "issues/list-comments"(request) {
    const { issue, params } = request;
    const comments = issue.comments.map((comment) => postJson(issue, comment));
    return paged(
      comments.filter((it) => new Date(it.updated_at) >= new Date(params.since ?? 0)),
      request,
    );
  },

  "issues/create-comment"({ world, viewer, issue, body: { body } }) {
    checkComment(viewer, issue, body);
    world.notify(issue, "comment", body);
    return { status: 201, body: postJson(issue, issue.addComment(viewer.login, body)) };
  },

  "issues/update-comment"(request) {
    const { viewer, params, body } = request;
    const { item, issue } = lookUp(request, "IssueComment", params.comment_id);
    checkComment(viewer, issue, body.body);
    return { body: postJson(issue, issue.rewrite(item, body.body, viewer.login)) };
  },

  "issues/add-labels"({ viewer, issue, body }) {
    for (const label of body.labels ?? []) issue.addLabel(label.name ?? label, viewer.login);
    return { body: issue.labels.map((name) => ({ name })) };
  },

  "reactions/create-for-issue-comment": reactTo("IssueComment"),

  "reactions/create-for-pull-request-review-comment": reactTo("PullRequestReviewComment"),

  "pulls/create-review"({ world, viewer, issue: pull, body: { body = "", event, commit_id, comments = [] } }) {
    checkPost(viewer, pull, body);
    for (const comment of comments) checkComment(viewer, pull, comment.body);
    if (event && event !== "APPROVE" && !body.trim()) throw unprocessable(`Body is required for ${event}`);
    const threads = comments.map((it) => ({ ...it, startLine: it.start_line, startSide: it.start_side }));
    const review = pull.reviewing.start(viewer.login, { body, commit: commit_id, threads });
    if (event) world.notify(pull, "review", pull.reviewing.submit(review, event).body);
    return { body: reviewJson(pull, review) };
  },

  "pulls/update-review"(request) {
    const { viewer, issue: pull, params, body } = request;
    const { item } = lookUp(request, "PullRequestReview", params.review_id);
    checkComment(viewer, pull, body.body);
    return { body: reviewJson(pull, pull.rewrite(item, body.body, viewer.login)) };
  },

  "pulls/create-reply-for-review-comment"(request) {
    const { world, viewer, issue: pull, params, body } = request;
    const { item, thread } = lookUp(request, "PullRequestReviewComment", params.comment_id);
    checkComment(viewer, pull, body.body);
    if (item !== thread.posts[0]) throw unprocessable("Replies to replies are not supported");
    const reply = pull.reviewing.addComment(pull.reviewing.wrapper(viewer.login), thread, body.body);
    world.notify(pull, "reply", reply.body);
    return { status: 201, body: reviewCommentJson(pull, thread, reply) };
  },
};
