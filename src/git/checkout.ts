import { lstat, readlink, realpath } from "node:fs/promises";
import { join } from "node:path";
import { structuredPatch } from "diff";
import pLimit from "p-limit";
import { textOf } from "../common/bytes.ts";
import { Failure } from "../common/failure.ts";
import { MAX_FILES, tooLarge } from "../packet/limits.ts";
import { type ChangedFile, FILE_MODES, type Repository, type Subject } from "../packet/ports.ts";
import { defaultBranch } from "./default-branch.ts";
import { commitOf, git, gitBytes, gitIfAny, gitPaths } from "./git.ts";
import { mayHoldKeys } from "./key-files.ts";
import { parseDiff } from "./patch.ts";
import { localRepository, WORKTREE } from "./repository.ts";
import { filesIn, withDiffApplied } from "./saved-diff.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const FILES_AT_ONCE = 16;
/** Whatever the user's git config says, the diff has one form and runs no program. */
const DIFF = [
  "diff",
  "-M",
  "-U3",
  "--full-index",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--submodule=short",
  "--ignore-submodules=dirty",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

export type Wanted = {
  cwd: string;
  base?: string | undefined;
  diff?: string | undefined;
  /** Leave out uncommitted work, from the tools too. */
  committed?: boolean | undefined;
  /** A question can do without a change, so finding no base then means that there is none. */
  question?: boolean | undefined;
};

async function untrackedFile(root: string, repository: Repository, commit: string, path: string): Promise<ChangedFile> {
  const added = (text: string, mode?: string): ChangedFile => ({
    path,
    status: "added",
    mode,
    hunks: structuredPatch("", "", "", text).hunks,
  });
  if (mayHoldKeys(path)) return { ...added(""), opaque: "may hold secrets" };
  const stats = await lstat(join(root, path));
  if (stats.isSymbolicLink()) return added(await readlink(join(root, path)), FILE_MODES.link);
  const text = await repository.readBytes(commit, path).then(textOf, () => undefined);
  if (text === undefined) return { ...added(""), opaque: "no diff is available" };
  return added(text, stats.mode & 0o100 ? FILE_MODES.executable : undefined);
}

async function readFiles(
  root: string,
  repository: Repository,
  { commit, base }: { commit: string; base: string },
  untracked: string[],
): Promise<ChangedFile[]> {
  if (untracked.length > MAX_FILES) throw tooLarge(`${untracked.length} untracked files`, "Add them to `.gitignore`.");
  const revisions = commit.endsWith(WORKTREE) ? [base] : [base, commit];
  const [diff, added] = await Promise.all([
    gitBytes(root, ...DIFF, ...revisions, "--"),
    pLimit(FILES_AT_ONCE).map(untracked, (path) => untrackedFile(root, repository, commit, path)),
  ]);
  // After `git rm --cached`, git calls a file removed that is still there.
  const present = new Set(untracked);
  return [...parseDiff(diff.toString()).filter(({ path }) => !present.has(path)), ...added];
}

async function forkPoint(root: string, head: string, target: string | undefined): Promise<string> {
  if (!target)
    throw new Failure(
      "Found no base to compare this branch with.",
      "Give `--base BRANCH`, or `--base HEAD` for the uncommitted work alone.",
    );
  const fork = await gitIfAny(root, "merge-base", target, head);
  if (!fork)
    throw new Failure(
      "The branch and its base share no commit here.",
      "Run `git fetch --unshallow`, or give `--base REF`.",
    );
  return fork;
}

/** The branch and its uncommitted work against its base, or a saved diff. */
export async function openCheckout({ cwd, base: named, diff, committed, question }: Wanted): Promise<Subject> {
  const top = await gitIfAny(cwd, "rev-parse", "--show-toplevel");
  const isSaved = diff !== undefined;
  if (!top && !isSaved)
    throw new Failure("This is not a git checkout.", "Run it in one, or give it `--diff FILE` or `--on URL`.");
  const root = await realpath(top ?? cwd);
  const [head, main, chosen, branch, untracked] = await Promise.all([
    commitOf(root, "HEAD"),
    defaultBranch(root),
    named ? commitOf(root, named) : undefined,
    gitIfAny(root, "branch", "--show-current"),
    top && !committed ? gitPaths(root, "ls-files", "-z", "--others", "--exclude-standard") : [],
  ]);
  if (named && !chosen)
    throw new Failure(`There is no commit called ${named}.`, "Give `--base` a branch, a tag or a commit.");

  const target = chosen ?? main;
  const isBareQuestion = question && head && !target && !isSaved;
  const base = head && !isSaved && !isBareQuestion ? await forkPoint(root, head, target) : (head ?? EMPTY_TREE);
  const commit = committed && !isSaved ? (head ?? EMPTY_TREE) : `${head ?? "0000000"}${WORKTREE}`;
  const repository = localRepository(root, untracked);
  const listFiles = (): Promise<ChangedFile[]> | ChangedFile[] => {
    if (isSaved) return filesIn(diff);
    return isBareQuestion ? [] : readFiles(root, repository, { commit, base }, untracked);
  };
  const [files, messages] = await Promise.all([
    listFiles(),
    head && head !== base ? git(root, "log", "-30", "--reverse", "--format=%B", `${base}..${head}`) : "",
  ]);
  return {
    discussion: {
      title: isSaved ? "" : (branch ?? ""),
      body: messages,
      author: "the author",
      comments: [],
      linked: [],
      failingChecks: [],
      verdicts: [],
    },
    change: async () => (files.length > 0 ? { commit, base, files } : undefined),
    trusted: main ?? chosen ?? head ?? EMPTY_TREE,
    repository: isSaved ? withDiffApplied(repository, { commit, base }, files) : repository,
  };
}
