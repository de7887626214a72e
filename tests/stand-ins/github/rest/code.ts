import { posix } from "node:path";
import { found, Refusal } from "../refusal.ts";
import { commitJson, pullJson, repositoryJson, sizeOf, userJson } from "../shapes.ts";
import { paged } from "./paging.ts";

const MEGABYTE = 2 ** 20;

const commitOf = (repo, rev?: string) => found(repo.head(rev || "main"), `No commit found for the ref ${rev}`);

function contentJson({ path, sha, size, type, mode }) {
  const kind = mode === "120000" ? "symlink" : { blob: "file", tree: "dir", commit: "submodule" }[type];
  return { type: kind, name: posix.basename(path), path, sha, size };
}

/** A symlink to a file of the repository is served as that file. */
function followSymlink(git, sha: string, entry) {
  if (entry.mode !== "120000") return entry;
  const target = git.entry(sha, posix.join(posix.dirname(entry.path), String(git.blob(entry.sha))));
  return target?.type === "blob" ? target : entry;
}

function diffResponse({ text, files }) {
  const limit = (files.length > 300 && "files (300)") || (text.split("\n").length > 20_000 && "lines (20000)");
  if (!limit) return { body: text, headers: { "content-type": "application/vnd.github.diff; charset=utf-8" } };
  const errors = [{ resource: "PullRequest", field: "diff", code: "too_large" }];
  throw new Refusal(406, `Sorry, the diff exceeded the maximum number of ${limit}`, { errors });
}

/** Where the tarball route redirects to. The link is its own credential. */
export function download(world, path: string) {
  const [, , owner, name, sha] = path.split("/");
  const repo = found(world.repo(`${owner}/${name}`));
  const body = repo.git.tarball(commitOf(repo, sha), `${owner}-${name}-${sha.slice(0, 7)}`);
  return { body, headers: { "content-type": "application/x-gzip" } };
}

export const codeRoutes = {
  "repos/get": ({ repo }) => ({ body: { ...repositoryJson(repo), size: sizeOf(repo) } }),

  "repos/get-collaborator-permission-level"({ repo, params: { username } }) {
    const role = repo.permissionOf(username);
    return { body: { permission: role, role_name: role, user: userJson(username) } };
  },

  "pulls/get": ({ issue, accept }) =>
    /\.diff\b/.test(accept) ? diffResponse(issue.diff()) : { body: pullJson(issue) },

  "pulls/list-files": (request) => paged(request.issue.diff().files.slice(0, 3000), request),

  "repos/compare-commits-with-basehead"(request) {
    const { repo, params, accept } = request;
    const [base, head] = params.basehead.split("...").map((rev) => repo.head(rev));
    const mergeBase = found(base && head && repo.git.mergeBase(base, head));
    const diff = repo.git.diff(mergeBase, head);
    if (/\.diff\b/.test(accept)) return diffResponse(diff);

    const ahead = repo.git.log(`${base}..${head}`).toReversed();
    const behind = mergeBase === base ? [] : repo.git.log(`${head}..${base}`);
    const page = params.page || params.per_page ? paged(ahead, request) : { body: ahead.slice(-250) };
    const body = {
      status: ahead.length ? (behind.length ? "diverged" : "ahead") : behind.length ? "behind" : "identical",
      ahead_by: ahead.length,
      behind_by: behind.length,
      total_commits: ahead.length,
      base_commit: commitJson(repo, repo.git.log(base)[0]),
      merge_base_commit: commitJson(repo, repo.git.log(mergeBase)[0]),
      commits: page.body.map((commit) => commitJson(repo, commit)),
      files: params.page > 1 ? undefined : diff.files.slice(0, 300),
    };
    return { body, headers: page.headers };
  },

  "repos/get-content"({ repo, params, accept }) {
    const sha = commitOf(repo, params.ref);
    const entry = followSymlink(repo.git, sha, found(repo.git.entry(sha, params.path.replace(/\/$/, ""))));
    if (entry.type === "tree") return { body: repo.git.children(sha, entry.path).slice(0, 1000).map(contentJson) };
    if (entry.type === "commit") return { body: contentJson(entry) };
    const bytes = repo.git.blob(entry.sha);
    if (/\.raw\b/.test(accept))
      return { body: bytes, headers: { "content-type": "application/vnd.github.raw; charset=utf-8" } };
    const content =
      entry.size > MEGABYTE
        ? { encoding: "none", content: "" }
        : { encoding: "base64", content: bytes.toString("base64") };
    return { body: { ...contentJson(entry), ...content } };
  },

  "git/get-tree"({ repo, params }) {
    const sha = commitOf(repo, params.tree_sha);
    // Any value at all turns recursion on, even "false".
    const entries = [...repo.git.entries(sha).values()].filter(
      ({ path }) => "recursive" in params || !path.includes("/"),
    );
    const tree = entries.slice(0, 100_000).map((it) => ({ ...it, size: it.type === "blob" ? it.size : undefined }));
    return { body: { sha, tree, truncated: tree.length < entries.length } };
  },

  "repos/download-tarball-archive"({ gh, repo, params }) {
    if (repo.tarballStatus) throw new Refusal(repo.tarballStatus, "The archive is not available");
    return { status: 302, headers: { location: `${gh.url}/codeload/${repo.fullName}/${commitOf(repo, params.ref)}` } };
  },

  "repos/list-commits"(request) {
    const { repo, params } = request;
    const { body, headers } = paged(repo.git.log(commitOf(repo, params.sha), params.path), request);
    return { body: body.map((commit) => commitJson(repo, commit)), headers };
  },
};
