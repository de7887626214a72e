import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findRemote } from "../src/cli/remote.ts";
import { HOME } from "../src/common/home.ts";

// A tag holds two things that the branch does not: the Action's bundle, since the runner installs
// nothing, and the name of the repository that publishes it. Its commit is made with an index of its own.
const scratch = mkdtempSync(join(tmpdir(), "council-release-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const run = (env, ...args) => execFileSync("git", args, { encoding: "utf8", env: { ...process.env, ...env } }).trim();
const git = (...args) => run({}, ...args);
const staged = (...args) => run({ GIT_INDEX_FILE: join(scratch, "index") }, ...args);

function refuse(why) {
  console.error(`Not released: ${why}`);
  process.exit(1);
}

/** The tree of HEAD, with the name filled in and the bundle added. The checkout is left as it was. */
function buildTree(repository) {
  const named = git("grep", "--files-with-matches", "--fixed-strings", HOME).split("\n");
  try {
    for (const path of named) writeFileSync(path, readFileSync(path, "utf8").replaceAll(HOME, repository));
    execFileSync("npm", ["run", "--silent", "build"], { stdio: ["ignore", "ignore", "inherit"] });
    staged("read-tree", "HEAD");
    staged("add", "--force", "dist/action", ...named);
    return staged("write-tree");
  } finally {
    git("restore", ...named);
  }
}

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const tag = `v${version}`;
const major = `v${version.split(".")[0]}`;
const repository = process.env.GITHUB_REPOSITORY || (await findRemote("origin"))?.repository;

if (!repository) refuse("it is not known where this is published. Set GITHUB_REPOSITORY=OWNER/REPO.");
if (git("status", "--porcelain")) refuse("there are uncommitted changes.");
if (git("tag", "--list", tag)) refuse(`${tag} exists. Raise the version in package.json.`);
if (!readFileSync("CHANGELOG.md", "utf8").includes(`## ${version}`))
  refuse(`CHANGELOG.md has no section for ${version}.`);

const commit = git("commit-tree", buildTree(repository), "-p", "HEAD", "-m", `Release ${tag}`);
git("tag", tag, commit);
git("tag", "--force", major, commit);
console.log(`Tagged ${tag} and ${major} as ${repository}. Publish them with:`);
console.log(`  git push --atomic origin ${tag} +${major}`);
