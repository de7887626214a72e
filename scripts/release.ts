import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOME } from "../src/pipeline/help.ts";

// The runner installs nothing, so a tag must hold the Action's bundle. The tag's commit is made
// with an index of its own, which keeps the bundle off the branch and the checkout as it was.
const scratch = mkdtempSync(join(tmpdir(), "council-release-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const run = (env, ...args) => execFileSync("git", args, { encoding: "utf8", env: { ...process.env, ...env } }).trim();
const git = (...args) => run({}, ...args);
const staged = (...args) => run({ GIT_INDEX_FILE: join(scratch, "index") }, ...args);

function refuse(why) {
  console.error(`Not released: ${why}`);
  process.exit(1);
}

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const [tag, major] = [`v${version}`, `v${version.split(".")[0]}`];
const { GITHUB_REPOSITORY: repository = HOME } = process.env;
if (repository !== HOME) refuse(`users are told to run ${HOME}, but this is ${repository}. See CONTRIBUTING.md.`);
if (git("status", "--porcelain")) refuse("there are uncommitted changes.");
if (git("tag", "--list", tag)) refuse(`${tag} exists. Raise the version in package.json.`);
if (!readFileSync("CHANGELOG.md", "utf8").includes(`## ${version}`))
  refuse(`CHANGELOG.md has no section for ${version}.`);

execFileSync("npm", ["run", "--silent", "build"], { stdio: ["ignore", "ignore", "inherit"] });
staged("read-tree", "HEAD");
staged("add", "--force", "dist/action/index.mjs");
const commit = git("commit-tree", staged("write-tree"), "-p", "HEAD", "-m", `Release ${tag}`);
git("tag", tag, commit);
git("tag", "--force", major, commit);
console.log(`Tagged ${tag} and ${major}. Publish them with:\n  git push --atomic origin ${tag} +${major}`);
