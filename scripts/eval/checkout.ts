import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { slug } from "../../src/common/names.ts";
import { git, gitPaths } from "../../src/git/git.ts";
import { packageFiles } from "../packages.ts";
import type { Case, PackageCase, PullCase } from "./cases.ts";
import { fetchClone } from "./clones.ts";

/** The checkout's default branch: the code before the change, and the config. */
export const BASE = "main";

/** Wide limits, so that neither a slow endpoint nor one without a cache cuts a review short. */
export const CONFIG = "language: English\ncall_timeout_seconds: 7200\nbudget: { per_run: 50, per_day: 50 }\n";

const CODE = /\.[cm]?[jt]s$/;
const NOT_SOURCE = /(^|\/)(\.|(dist|tests?|examples?|bench(marks?)?|fixtures)\b)|\.(min|test|test-d|spec)\./;

/** Two trees, and the real commit that the first comes from, if there is one. */
type Change = { before: string; after: string; parent?: string; description: string };

async function stageFile(cwd: string, path: string, text: string): Promise<void> {
  await mkdir(dirname(join(cwd, path)), { recursive: true });
  await writeFile(join(cwd, path), text);
  await git(cwd, "add", "--force", path);
}

async function writePackageTree(cwd: string, files: [path: string, text: string][]): Promise<string> {
  await git(cwd, "read-tree", "--empty");
  for (const [path, text] of files) if (CODE.test(path) && !NOT_SOURCE.test(path)) await stageFile(cwd, path, text);
  return git(cwd, "write-tree");
}

async function importPackage(cwd: string, { package: name, from, to, paths }: PackageCase): Promise<Change> {
  const before = Object.entries(await packageFiles(name, from));
  const published = Object.entries(await packageFiles(name, to));
  const inChange = ([path]: [string, string]) => paths.some((root) => `${path}/`.startsWith(`${root}/`));
  const after = [...before.filter((file) => !inChange(file)), ...published.filter(inChange)];
  return { before: await writePackageTree(cwd, before), after: await writePackageTree(cwd, after), description: "" };
}

/** A commit's tree, without the files that the clone lacks, as one made with a limit on file size does. */
async function writeCommitTree(cwd: string, commit: string): Promise<string> {
  await git(cwd, "read-tree", commit);
  for (const entry of await gitPaths(cwd, "ls-tree", "-r", "-z", "--long", commit)) {
    const lacking = /^\d+ blob \w+ +BAD\t(.*)$/s.exec(entry)?.[1];
    if (lacking) await git(cwd, "update-index", "--force-remove", "--", lacking);
  }
  return git(cwd, "write-tree");
}

async function importPull(cwd: string, pull: PullCase, clones: string): Promise<Change> {
  const clone = await fetchClone(clones, pull);
  const objects = resolve(clone, await git(clone, "rev-parse", "--git-path", "objects"));
  await writeFile(join(cwd, ".git/objects/info/alternates"), objects);

  const parent = await git(cwd, "merge-base", pull.base, pull.head);
  const description = pull.describedIn
    ? await git(cwd, "log", "-1", "--format=%b", pull.describedIn)
    : await git(cwd, "log", "--reverse", "--no-merges", "--format=%B", `${pull.base}..${pull.head}`);
  const before = await writeCommitTree(cwd, parent);
  const after = await writeCommitTree(cwd, pull.head);
  return { before, after, parent, description };
}

/** The config is committed after the branches part, so the change does not show it. */
async function checkOut(cwd: string, testCase: Case, clones: string): Promise<void> {
  await git(cwd, "init", `--initial-branch=${BASE}`);
  await git(cwd, "config", "user.name", "Author");
  await git(cwd, "config", "user.email", "author@example.com");
  const change = "package" in testCase ? await importPackage(cwd, testCase) : await importPull(cwd, testCase, clones);
  const commit = (tree: string, message: string, parent?: string) =>
    git(cwd, "commit-tree", tree, "-m", message, ...(parent ? ["-p", parent] : []));

  const fork = await commit(change.before, "Before the change", change.parent);
  await git(cwd, "read-tree", fork);
  await stageFile(cwd, ".github/council.yml", CONFIG);
  await git(
    cwd,
    "update-ref",
    `refs/heads/${BASE}`,
    await commit(await git(cwd, "write-tree"), "Add the config", fork),
  );

  // The CLI takes the branch's name for a title, and its commit messages for a description.
  const head = await commit(change.after, `${testCase.title}\n\n${change.description}`, fork);
  await git(cwd, "checkout", "--force", "-b", slug(testCase.title), head);
}

/** Cases may share a clone, so only one fetches or checks out at a time. */
const oneAtATime = pLimit(1);

/** Runs `work` in a checkout of the case's head, which is removed afterwards. */
export async function inCheckout<T>(testCase: Case, clones: string, work: (cwd: string) => Promise<T>): Promise<T> {
  const cwd = await mkdtemp(join(tmpdir(), "council-eval-"));
  try {
    await oneAtATime(checkOut, cwd, testCase, clones);
    return await work(cwd);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
