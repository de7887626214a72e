import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

const MAX_OUTPUT_BYTES = 200_000_000;
const SETTINGS = ["--literal-pathspecs", "-c", "core.quotePath=false"];

const run = (cwd: string, args: string[]) =>
  promisify(execFile)("git", [...SETTINGS, ...args], { cwd, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES });

export const gitBytes = async (cwd: string, ...args: string[]): Promise<Buffer> => (await run(cwd, args)).stdout;

export const git = async (cwd: string, ...args: string[]): Promise<string> =>
  (await gitBytes(cwd, ...args)).toString().trimEnd();

/** For questions that git answers by failing. */
export const gitIfAny = (cwd: string, ...args: string[]): Promise<string | undefined> =>
  git(cwd, ...args).catch(() => undefined);

export const gitPaths = async (cwd: string, ...args: string[]): Promise<string[]> =>
  (await git(cwd, ...args)).split("\0").filter(Boolean);

export const commitOf = (cwd: string, ref: string): Promise<string | undefined> =>
  gitIfAny(cwd, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);

/** Git's output in whole lines, as it comes. Leaving the loop early ends git. */
export async function* gitLines(cwd: string, ...args: string[]): AsyncGenerator<string[]> {
  const child = spawn("git", [...SETTINGS, ...args], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "close").then(
    ([code]) => code,
    () => undefined,
  );
  try {
    let unfinished = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const [first, ...lines] = chunk.split("\n");
      lines.unshift(unfinished + first);
      unfinished = lines.pop();
      yield lines;
    }
    // `git grep` answers "nothing" with 1.
    if (![0, 1].includes(await ended)) throw new Error(`git ${args[0]} failed.`);
  } finally {
    child.kill();
  }
}

/** The contents of many objects, from one process. `size` is what a listing of their tree gave. */
export async function gitBlobs(cwd: string, blobs: { blob: string; size: number }[]): Promise<Buffer[]> {
  if (blobs.length === 0) return [];
  const running = run(cwd, ["cat-file", "--batch=", "--buffer"]);
  running.child.stdin?.on("error", () => {}).end(blobs.map(({ blob }) => `${blob}\n`).join(""));
  const { stdout } = await running;
  // Each content has a line end before it and after it.
  let end = -1;
  return blobs.map(({ size }) => {
    const start = end + 2;
    end = start + size;
    return stdout.subarray(start, end);
  });
}
