import { realpath } from "node:fs/promises";
import { applyPatch, structuredPatch } from "diff";
import { rowsOf } from "../common/diff.ts";
import { Failure } from "../common/failure.ts";
import { splitLines } from "../common/text.ts";
import { MAX_FILES, tooLarge } from "../packet/limits.ts";
import type { ChangedFile, Repository, Subject } from "../packet/ports.ts";
import { commitOf, defaultBranch, git, gitBytes, gitIfAny, gitPaths } from "./git.ts";
import { filesIn } from "./patch.ts";
import { localRepository, mayHoldKeys, readingMany, WORKTREE } from "./repository.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/** Whatever the user's git config says, the diff has one form and runs no program. */
const DIFF = [
  "diff",
  "-M",
  "-U3",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--submodule=short",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

async function newFiles(repository: Repository, revision: string, paths: string[]): Promise<ChangedFile[]> {
  if (paths.length > MAX_FILES) throw tooLarge(`${paths.length} untracked files`, "Add them to `.gitignore`.");
  const texts = await repository.readMany(revision, paths);
  return paths.map((path) => {
    const text = texts.get(path);
    const opaque = mayHoldKeys(path) ? "may hold secrets" : text === undefined ? "not a text file" : undefined;
    return { path, status: "added", opaque, hunks: text ? structuredPatch("", "", "", text).hunks : [] };
  });
}

/** A saved diff may or may not have been applied to the checkout. Either way, its files read as they would after it. */
function patched(repository: Repository, revision: string, files: ChangedFile[]): Repository {
  async function read(at: string, path: string): Promise<string> {
    const file = at === revision && files.find((each) => each.path === path);
    if (!file) return repository.read(at, path);
    const lines = splitLines(await repository.read(at, path).catch(() => repository.read(at, file.oldPath ?? path)));
    const applied = file.hunks.flatMap(rowsOf).every((row) => row.mark === "-" || lines[row.new - 1] === row.text);
    const text = applied
      ? lines.join("\n")
      : applyPatch(lines.join("\n"), {
          oldFileName: path,
          newFileName: path,
          oldHeader: "",
          newHeader: "",
          hunks: file.hunks,
        });
    return text === false ? Promise.reject(new Error("The checkout's copy does not match the diff.")) : text;
  }
  return { ...repository, read, readMany: readingMany(read) };
}

export type Wanted = { cwd: string; base?: string | undefined; diff?: string | undefined };

/** The branch and its uncommitted work against its base, or a saved diff. */
export async function openCheckout({ cwd, base, diff }: Wanted): Promise<Subject> {
  const top = await gitIfAny(cwd, "rev-parse", "--show-toplevel");
  if (!top && diff === undefined)
    throw new Failure("This is not a git checkout.", "Run it in one, or give it `--diff FILE` or `--on URL`.");
  const root = await realpath(top ?? cwd);
  const [head, main, chosen, branch, untracked] = await Promise.all([
    commitOf(root, "HEAD"),
    defaultBranch(root),
    base && commitOf(root, base),
    gitIfAny(root, "branch", "--show-current"),
    top ? gitPaths(root, "ls-files", "-z", "--others", "--exclude-standard") : [],
  ]);
  if (base && !chosen)
    throw new Failure(`There is no commit called ${base}.`, "Give `--base` a branch, a tag or a commit.");
  const target = chosen || main || head;
  const fork =
    head && target && diff === undefined ? await gitIfAny(root, "merge-base", target, head) : (head ?? EMPTY_TREE);
  if (!fork)
    throw new Failure(
      "The branch and its base share no commit here.",
      "Run `git fetch --unshallow`, or give `--base REF`.",
    );

  const commit = `${head ?? "0000000"}${WORKTREE}`;
  const repository = localRepository(root, untracked);
  const [files, messages] = await Promise.all([
    diff === undefined
      ? Promise.all([gitBytes(root, ...DIFF, fork, "--"), newFiles(repository, commit, untracked)]).then(
          ([bytes, added]) => [...filesIn(bytes.toString()), ...added],
        )
      : filesIn(diff),
    head && head !== fork ? git(root, "log", "-30", "--reverse", "--format=%B", `${fork}..${head}`) : "",
  ]);
  if (diff !== undefined && files.length === 0)
    throw new Failure("The file holds no diff.", "Make one with `git diff --output=FILE`.");
  return {
    discussion: {
      title: diff === undefined ? (branch ?? "") : "",
      body: messages,
      author: "the author",
      comments: [],
      linked: [],
      failingChecks: [],
      verdicts: [],
    },
    change: async () => (files.length ? { commit, base: fork, files, isCurrent: async () => true } : undefined),
    trusted: main ?? target ?? EMPTY_TREE,
    repository: diff === undefined ? repository : patched(repository, commit, files),
  };
}
