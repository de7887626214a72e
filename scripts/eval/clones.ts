import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import { commitOf, git } from "../../src/git/git.ts";
import type { PullCase } from "./cases.ts";

/** Makes sure that `clones/OWNER/NAME` has the commits of a case, and gives that folder. */
export async function fetchClone(clones: string, { repository, base, head, describedIn }: PullCase): Promise<string> {
  const clone = resolve(clones, repository);
  if (!existsSync(clone)) {
    await mkdir(clone, { recursive: true });
    await git(clone, "init", "--bare");
  }
  for (const commit of [base, head, describedIn]) {
    if (!commit || (await commitOf(clone, commit))) continue;
    console.error(`Fetching ${commit.slice(0, 8)} of ${repository}`);
    await git(clone, "fetch", `https://github.com/${repository}.git`, `${commit}:refs/eval/${commit}`);
  }
  return clone;
}
