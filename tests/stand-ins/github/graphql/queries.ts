// The query root, and GraphQL views of repositories, issues and pull requests.
import { canRead } from "../access.ts";
import { found, Violation } from "../refusal.ts";
import { isSeenBy } from "../reviews.ts";
import { sizeOf } from "../shapes.ts";
import { isBot, timestamp } from "../world.ts";
import { checkFields } from "./checks.ts";
import { commitView, objectView, refView } from "./code.ts";
import { connection } from "./connection.ts";
import { actorView, commentView, postView, reviewCommentView, reviewView, threadView } from "./posts.ts";

const inStates = (items, states) => items.filter(({ state }) => states?.includes(state.toUpperCase()) ?? true);

const labelEventView = (_viewer, _issue, { nodeId, createdAt, actor, name }) => ({
  __typename: "LabeledEvent",
  id: nodeId,
  createdAt: timestamp(createdAt),
  actor: actorView(actor),
  label: { name },
});

const issueView = (viewer, issue) => ({
  __typename: "Issue",
  ...postView(viewer, issue, issue),
  number: issue.number,
  title: issue.title,
  state: issue.state.toUpperCase(),
  closed: !issue.isOpen,
  locked: issue.locked,
  repository: () => repositoryView(viewer, issue.repo),
  labels: (args) => connection(issue.labels, args, (name) => ({ name })),
  comments: (args) => connection(issue.comments, args, (it) => commentView(viewer, issue, it)),
  timelineItems(args) {
    if (String(args.itemTypes) !== "LABELED_EVENT")
      throw new Violation(422, "Only LABELED_EVENT items are implemented");
    return connection(issue.labelEvents, args, (it) => labelEventView(viewer, issue, it));
  },
  ...(issue.isPull && pullFields(viewer, issue)),
});

/** Each reviewer's latest verdict counts. */
function reviewDecision(pull) {
  const decisive = ["CHANGES_REQUESTED", "APPROVED"];
  const latest = new Map(inStates(pull.reviews, decisive).map(({ author, state }) => [author, state]));
  return decisive.find((state) => [...latest.values()].includes(state)) ?? null;
}

const pullFields = (viewer, pull) => ({
  __typename: "PullRequest",
  isDraft: pull.draft,
  isCrossRepository: Boolean(pull.fork),
  headRefOid: pull.head,
  headRefName: pull.branch,
  baseRefName: pull.base,
  baseRefOid: pull.baseSha,
  baseRef: () => refView(pull.repo, pull.base),
  changedFiles: () => pull.diff().files.length,
  additions: () => pull.total("additions"),
  deletions: () => pull.total("deletions"),
  mergeable: () => (pull.repo.git.mergedTree(pull.head, pull.baseTip) ? "MERGEABLE" : "CONFLICTING"),
  reviewDecision: () => reviewDecision(pull),
  commits: (args) => connection(pull.commits, args, ({ sha }) => ({ commit: fullCommitView(viewer, pull.repo, sha) })),
  reviewThreads: (args) =>
    connection(pull.reviewing.threadsSeenBy(viewer.login), args, (it) => threadView(viewer, pull, it)),
  reviews(args) {
    const seen = pull.reviewing.all.filter((review) => isSeenBy(viewer.login, review));
    return connection(inStates(seen, args.states), args, (it) => reviewView(viewer, pull, it));
  },
  closingIssuesReferences(args) {
    const readable = pull.closingIssues.filter((issue) => canRead(viewer, issue.repo));
    return connection(readable, args, (it) => issueView(viewer, it));
  },
});

const pullsOf = (repo) => [...repo.issues.values()].filter((it) => it.isPull);

/** An issue needs only one of the labels. */
function issuesOf(repo, { labels, filterBy: { createdBy, ...others } = {} }) {
  if (Object.values(others).some(Boolean)) throw new Violation(422, "Only filterBy.createdBy is implemented");
  return [...repo.issues.values()]
    .filter((issue) => repo.hasIssues && !issue.isPull)
    .filter((issue) => !labels || labels.some((label) => issue.labels.includes(label)))
    .filter((issue) => !createdBy || issue.author === createdBy);
}

function listed(viewer, items, args) {
  const field = args.orderBy?.field === "UPDATED_AT" ? "updatedAt" : "createdAt";
  const sorted = inStates(items, args.states).sort((a, b) => new Date(a[field]) - new Date(b[field]));
  if (args.orderBy?.direction === "DESC") sorted.reverse();
  return connection(sorted, args, (it) => issueView(viewer, it));
}

/** A commit, with what GitHub knows of it beyond git. */
const fullCommitView = (viewer, repo, sha: string) => ({
  ...commitView(repo, sha),
  ...checkFields(repo, sha),
  associatedPullRequests(args) {
    const holding = pullsOf(repo).filter((pull) => pull.isOpen && pull.commits.some((commit) => commit.sha === sha));
    return listed(viewer, holding, args);
  },
});

function mergeQueueView(viewer, repo, branch: string) {
  const entries = repo.mergeQueues.get(branch);
  if (!entries) return null;
  const entryView = (entry) => ({
    position: entries.indexOf(entry) + 1,
    baseCommit: () => fullCommitView(viewer, repo, entry.parent),
    headCommit: () => fullCommitView(viewer, repo, entry.sha),
    pullRequest: () => issueView(viewer, entry.pull),
  });
  return { entries: (args) => connection(entries, args, entryView) };
}

function repositoryView(viewer, repo) {
  const byNumber =
    (what: string, fits) =>
    ({ number }) => {
      const issue = repo.issues.get(number);
      found(issue && fits(issue), `Could not resolve to ${what} with the number of ${number}.`);
      return issueView(viewer, issue);
    };
  return {
    __typename: "Repository",
    id: repo.nodeId,
    name: repo.name,
    nameWithOwner: repo.fullName,
    owner: { __typename: "Organization", login: repo.owner },
    url: repo.url,
    isPrivate: repo.isPrivate,
    diskUsage: () => repo.diskUsage ?? sizeOf(repo),
    // The schema says this is null for an app.
    viewerPermission: isBot(viewer.login)
      ? null
      : repo.permissionOf(viewer.login).toUpperCase().replace("NONE", "READ"),
    defaultBranchRef: () => refView(repo, "main"),
    object({ expression, oid }) {
      const view = objectView(repo, oid ?? expression);
      return view?.__typename === "Commit" ? fullCommitView(viewer, repo, view.oid) : view;
    },
    issueOrPullRequest: byNumber("an issue or pull request", () => true),
    issue: byNumber("an Issue", (issue) => !issue.isPull),
    pullRequest: byNumber("a PullRequest", (issue) => issue.isPull),
    pullRequests: (args) => listed(viewer, pullsOf(repo), args),
    hasIssuesEnabled: repo.hasIssues,
    issues: (args) => listed(viewer, issuesOf(repo, args), args),
    label: ({ name }) =>
      repo.labels.has(name)
        ? { name, issues: (args) => listed(viewer, issuesOf(repo, { ...args, labels: [name] }), args) }
        : null,
    mergeQueue: ({ branch = "main" }) => mergeQueueView(viewer, repo, branch),
  };
}

const VIEWS = {
  Repository: (viewer, _issue, repo) => repositoryView(viewer, repo),
  Issue: issueView,
  PullRequest: issueView,
  LabeledEvent: labelEventView,
  IssueComment: commentView,
  PullRequestReview: reviewView,
  PullRequestReviewThread: threadView,
  PullRequestReviewComment: reviewCommentView,
};

export const nodeView = (viewer, { type, issue, item }) => VIEWS[type](viewer, issue, item);

/** The record behind a node id, if the viewer may see it and it is one of `types`. */
export function findNode({ world, viewer }, id: string, types = Object.keys(VIEWS)) {
  const record = world.find(id);
  const seen = record && canRead(viewer, record.repo) && isSeenBy(viewer.login, record.item.review ?? record.item);
  return found(
    seen && types.includes(record.type) && record,
    `Could not resolve to a node with the global id of '${id}'`,
  );
}

export const queries = {
  viewer: (_args, { viewer }) => ({ login: viewer.login }),
  node: ({ id }, request) => nodeView(request.viewer, findNode(request, id)),
  repository({ owner, name }, { world, viewer }) {
    const repo = world.repo(`${owner}/${name}`);
    found(canRead(viewer, repo), `Could not resolve to a Repository with the name '${owner}/${name}'.`);
    return repositoryView(viewer, repo);
  },
};
