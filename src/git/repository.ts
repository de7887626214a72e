import { readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { textOf } from "../common/bytes.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { MAX_FILE_BYTES } from "../packet/limits.ts";
import type { Repository } from "../packet/ports.ts";
import { git, gitBytes, gitPaths } from "./git.ts";

/** Ends the revision that stands for a commit with the uncommitted work on top. */
export const WORKTREE = "+worktree";

const KEY_FILE =
  /(^|\/)(\.env(\..*)?|\.envrc|.*\.env|\.npmrc|\.netrc|\.pypirc|\.pgpass|id_(rsa|dsa|ecdsa|ed25519)|credentials(\.\w+)?|secrets?\.(json|ya?ml|toml)|.*\.(pem|key|p12|pfx|jks|keystore|tfvars|tfstate))$/i;

export const mayHoldKeys = (path: string): boolean => KEY_FILE.test(path);

export const readingMany =
  (read: Repository["read"]): Repository["readMany"] =>
  async (revision, paths) => {
    const texts = await pLimit(16).map(paths, (path) => read(revision, path).catch(() => undefined));
    return new Map(texts.flatMap((text, index) => (text === undefined ? [] : [[paths[index] as string, text]])));
  };

/** Reads a checkout. Of the working tree it gives only what git would commit, less untracked keys and all behind a symlink. */
export function localRepository(root: string, untracked: string[]): Repository {
  const listings = new Map<string, Promise<Set<string>>>();
  function pathsAt(revision: string): Promise<Set<string>> {
    const list = async (): Promise<string[]> =>
      revision.endsWith(WORKTREE)
        ? [...(await gitPaths(root, "ls-files", "-z")), ...untracked.filter((path) => !mayHoldKeys(path))]
        : gitPaths(root, "ls-tree", "-rz", "--name-only", revision);
    return getOrCreate(listings, revision, () =>
      list().then(
        (all) => new Set(all),
        () => new Set<string>(),
      ),
    );
  }

  async function bytesOf(revision: string, path: string): Promise<Buffer> {
    if (!(await pathsAt(revision)).has(path))
      throw new Error("There is no such file, or it is ignored or may hold keys.");
    if (!revision.endsWith(WORKTREE)) return gitBytes(root, "cat-file", "blob", `${revision}:${path}`);
    const file = join(root, path);
    const real = await realpath(file).catch(() => Promise.reject(new Error("There is no such file.")));
    if (real !== file) throw new Error("The file is behind a symlink.");
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("That is not a file, or is too large to read.");
    return readFile(file);
  }

  const read = async (revision: string, path: string): Promise<string> =>
    textOf(await bytesOf(revision, path)) ?? Promise.reject(new Error("The file is binary."));

  const readMany = readingMany(read);

  return {
    read,
    readMany,
    list: async (revision) => [...(await pathsAt(revision))],
    async *scan(revision, wanted) {
      const paths = [...(await pathsAt(revision))].filter(wanted);
      for (let at = 0; at < paths.length; at += 64) yield* await readMany(revision, paths.slice(at, at + 64));
    },
    history: async (revision, path) =>
      (
        await git(root, "log", "-10", "--format=%h %as %an: %s", revision.replace(WORKTREE, ""), "--", path || ".")
      ).split("\n"),
  };
}
