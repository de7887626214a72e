import { randomUUID } from "node:crypto";
import { lazy, readPublished } from "./published.ts";
import { issueJson, postJson, pullJson, repositoryJson, reviewCommentJson, reviewJson, userJson } from "./shapes.ts";

const examples = lazy(() => {
  const events = readPublished("webhooks-examples/api.github.com/index.json");
  return new Map(
    events.filter(({ name }) => /^(issue|pull_request|merge_group)/.test(name)).map((it) => [it.name, it.examples]),
  );
});

const isObject = (value) => value?.constructor === Object;

function overlay(example, fields) {
  if (!isObject(example) || !isObject(fields)) return fields;
  return {
    ...example,
    ...Object.fromEntries(Object.entries(fields).map(([key, it]) => [key, overlay(example[key], it)])),
  };
}

function webhook(name: string, action: string, { repo }, sender: string | null, fields) {
  const all = examples().get(name);
  const payload = overlay(all.find((example) => example.action === action) ?? all[0], {
    action,
    repository: repositoryJson(repo),
    installation: { id: repo.installation },
    organization: undefined,
    sender: userJson(sender ?? "ghost"),
    ...fields,
  });
  // The round trip drops undefined fields and shares nothing with the example.
  return { name, id: randomUUID(), payload: JSON.parse(JSON.stringify(payload)) };
}

/** An event on the issue or pull request itself. */
export const subjectWebhook = (issue, action: string, by: string, fields = {}) =>
  issue.isPull
    ? webhook("pull_request", action, issue, by, { number: issue.number, pull_request: pullJson(issue), ...fields })
    : webhook("issues", action, issue, by, { issue: { ...issueJson(issue), pull_request: undefined }, ...fields });

export function commentWebhook(issue, action: string, by: string | null, comment, fields = {}) {
  const url = `https://api.github.com/repos/${issue.repo.fullName}/pulls/${issue.number}`;
  const pull_request = issue.isPull ? { url, html_url: issue.url } : undefined;
  return webhook("issue_comment", action, issue, by, {
    issue: { ...issueJson(issue), draft: issue.draft, pull_request },
    comment: postJson(issue, comment),
    ...fields,
  });
}

export function mergeGroupWebhook({ pull, sha, ref, parent }, by: string) {
  const { tree, message } = pull.repo.git.log(sha)[0];
  return webhook("merge_group", "checks_requested", pull, by, {
    merge_group: {
      head_sha: sha,
      head_ref: ref,
      base_sha: parent,
      base_ref: `refs/heads/${pull.base}`,
      head_commit: { id: sha, tree_id: tree, message },
    },
  });
}

export const reviewWebhook = (pull, review) =>
  webhook("pull_request_review", "submitted", pull, review.author, {
    pull_request: pullJson(pull),
    review: { ...reviewJson(pull, review), state: review.state.toLowerCase() },
  });

export const reviewCommentWebhook = (pull, thread, comment) =>
  webhook("pull_request_review_comment", "created", pull, comment.author, {
    pull_request: pullJson(pull),
    comment: reviewCommentJson(pull, thread, comment),
  });
