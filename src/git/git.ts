import { execFile } from "node:child_process";
import { promisify } from "node:util";

const MAX_OUTPUT_BYTES = 200_000_000;

export async function gitBytes(cwd: string, ...args: string[]): Promise<Buffer> {
  const options = { cwd, encoding: "buffer" as const, maxBuffer: MAX_OUTPUT_BYTES };
  return (await promisify(execFile)("git", ["--literal-pathspecs", "-c", "core.quotePath=false", ...args], options))
    .stdout;
}

export const git = async (cwd: string, ...args: string[]): Promise<string> =>
  (await gitBytes(cwd, ...args)).toString().trimEnd();

/** For questions that git answers by failing. */
export const gitIfAny = (cwd: string, ...args: string[]): Promise<string | undefined> =>
  git(cwd, ...args).catch(() => undefined);

export const gitPaths = async (cwd: string, ...args: string[]): Promise<string[]> =>
  (await git(cwd, ...args)).split("\0").filter(Boolean);

export const commitOf = (cwd: string, ref: string): Promise<string | undefined> =>
  gitIfAny(cwd, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);

export async function defaultBranch(cwd: string): Promise<string | undefined> {
  const refs = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop"];
  return (await Promise.all(refs.map((ref) => commitOf(cwd, ref)))).find(Boolean);
}
