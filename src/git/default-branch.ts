import { commitOf, git, gitIfAny } from "./git.ts";

const REMOTE = ["origin/HEAD", "origin/main", "origin/master", "upstream/HEAD", "main@{upstream}", "master@{upstream}"];
/** These name the default branch in some repositories, and a branch to work on in others. */
const DOUBTFUL = ["trunk", "develop"];
const CANDIDATES = [...REMOTE, "main", "master", ...DOUBTFUL];

/** Whether this is the branch being worked on, while another one could be its base. */
async function mayBeWorkBranch(cwd: string, name: string, commit: string): Promise<boolean> {
  const [current, head, branches] = await Promise.all([
    gitIfAny(cwd, "branch", "--show-current"),
    commitOf(cwd, "HEAD"),
    git(cwd, "for-each-ref", "--count=2", "refs/heads", "refs/remotes"),
  ]);
  const isCheckedOut = current ? current === name : head === commit;
  return isCheckedOut && branches.split("\n").length > 1;
}

/** The default branch's commit. Nothing when in doubt, as a branch taken for its own base would hide its commits. */
export async function defaultBranch(cwd: string): Promise<string | undefined> {
  const candidates = await Promise.all(CANDIDATES.map(async (name) => ({ name, commit: await commitOf(cwd, name) })));
  const found = candidates.find(({ commit }) => commit);
  if (!found?.commit) return undefined;
  const isInDoubt = DOUBTFUL.includes(found.name) && (await mayBeWorkBranch(cwd, found.name, found.commit));
  return isInDoubt ? undefined : found.commit;
}
