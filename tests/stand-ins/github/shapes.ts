// The JSON that REST responses and webhook payloads share.
import { isBot, timestamp } from "./world.ts";

const idOf = (login: string) => [...login].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1e8, 7);

export const userJson = (login: string | null) =>
  login && { login, id: idOf(login), type: isBot(login) ? "Bot" : "User", html_url: `https://github.com/${login}` };

/** In kilobytes. */
export const sizeOf = (repo) =>
  Math.ceil([...repo.git.entries(repo.head()).values()].reduce((sum, { size }) => sum + size, 0) / 1024);

export const repositoryJson = (repo) => ({
  id: repo.id,
  node_id: repo.nodeId,
  name: repo.name,
  full_name: repo.fullName,
  owner: { ...userJson(repo.owner), type: "Organization" },
  private: repo.isPrivate,
  visibility: repo.isPrivate ? "private" : "public",
  fork: false,
  html_url: repo.url,
  default_branch: "main",
});

export const postJson = (issue, post) => ({
  id: post.id,
  node_id: post.nodeId,
  html_url: post.url,
  body: post.body,
  user: userJson(post.author),
  author_association: issue.repo.associationOf(post.author),
  created_at: timestamp(post.createdAt),
  updated_at: timestamp(post.updatedAt ?? post.editedAt ?? post.createdAt),
});

export const issueJson = (issue) => ({
  ...postJson(issue, issue),
  number: issue.number,
  title: issue.title,
  body: issue.body || null,
  state: issue.isOpen ? "open" : "closed",
  locked: issue.locked,
  labels: issue.labels.map((name) => ({ name })),
  comments: issue.comments.length,
});

function headRepositoryJson({ repo, fork, author }) {
  if (!fork) return repositoryJson(repo);
  if (fork === "deleted") return null;
  const full_name = `${author}/${repo.name}`;
  const names = {
    id: idOf(full_name),
    node_id: `Fork_${idOf(full_name)}`,
    full_name,
    html_url: `https://github.com/${full_name}`,
  };
  return { ...repositoryJson(repo), ...names, owner: userJson(author), fork: true };
}

const branchJson = (owner: string, ref: string, sha: string, repo) => ({
  label: `${owner}:${ref}`,
  ref,
  sha,
  user: userJson(owner),
  repo,
});

export const pullJson = (pull) => ({
  ...issueJson(pull),
  draft: pull.draft,
  merged: pull.state.toLowerCase() === "merged",
  head: branchJson(pull.fork ? pull.author : pull.repo.owner, pull.branch, pull.head, headRepositoryJson(pull)),
  base: branchJson(pull.repo.owner, pull.base, pull.baseSha, repositoryJson(pull.repo)),
  changed_files: pull.diff().files.length,
  additions: pull.total("additions"),
  deletions: pull.total("deletions"),
});

export const reviewJson = (pull, review) => ({
  ...postJson(pull, review),
  state: review.state,
  commit_id: review.commit,
  submitted_at: review.submittedAt ?? undefined,
});

export function reviewCommentJson(pull, thread, comment) {
  const { line, startLine } = pull.reviewing.position(thread);
  return {
    ...postJson(pull, comment),
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment === thread.posts[0] ? undefined : thread.posts[0].id,
    path: thread.path,
    side: thread.side,
    line,
    start_line: startLine,
    original_line: thread.line,
    diff_hunk: thread.diffHunk,
    commit_id: pull.head,
    original_commit_id: thread.review.commit,
  };
}

export function commitJson(repo, { sha, tree, parents, author, at, message }) {
  const signature = { name: author, email: `${author}@example.com`, date: timestamp(at) };
  return {
    sha,
    html_url: `${repo.url}/commit/${sha}`,
    commit: { message, author: signature, committer: signature, tree: { sha: tree } },
    author: userJson(author),
    parents: parents.map((sha) => ({ sha })),
  };
}
