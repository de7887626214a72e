// GraphQL views of files and commits.
import { timestamp } from "../world.ts";

const MAX_TEXT_BYTES = 512 * 1024;

function blobView({ git }, { sha, size }) {
  const isBinary = () => git.blob(sha).subarray(0, 8000).includes(0);
  return {
    __typename: "Blob",
    oid: sha,
    byteSize: size,
    isBinary,
    isTruncated: size > MAX_TEXT_BYTES,
    text: () => (isBinary() ? null : git.blob(sha).toString("utf8", 0, MAX_TEXT_BYTES)),
  };
}

function entryView(repo, commit: string, entry) {
  if (entry?.type === "blob") return blobView(repo, entry);
  if (entry?.type !== "tree") return null;
  const entries = () =>
    repo.git.children(commit, entry.path).map((child) => ({
      ...child,
      oid: child.sha,
      mode: Number.parseInt(child.mode, 8),
      object: () => entryView(repo, commit, child),
    }));
  return { __typename: "Tree", oid: entry.sha, entries };
}

/** `expression` is a revision, or `revision:path`. */
export function objectView(repo, expression: string) {
  const [, rev, path] = expression.match(/^([^:]*)(?::(.*?)\/?)?$/s);
  const sha = repo.head(rev);
  if (!sha) return null;
  return path === undefined ? commitView(repo, sha) : entryView(repo, sha, repo.git.entry(sha, path));
}

export function commitView(repo, sha: string) {
  const details = () => repo.git.log(sha)[0];
  return {
    __typename: "Commit",
    oid: sha,
    message: () => details().message,
    messageHeadline: () => details().message.split("\n")[0],
    committedDate: () => timestamp(details().at),
  };
}

export const refView = (repo, name: string) => ({ name, target: commitView(repo, repo.head(name)) });
