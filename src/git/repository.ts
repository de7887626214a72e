import { createReadStream } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { requireText, textOf } from "../common/bytes.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { isUnder } from "../common/paths.ts";
import { readEach } from "../common/read-each.ts";
import { maxBytesOf, START_BYTES } from "../packet/limits.ts";
import type { Repository } from "../packet/ports.ts";
import { openCommits } from "./commits.ts";
import { git, gitPaths } from "./git.ts";
import { grep } from "./grep.ts";
import { mayHoldKeys } from "./key-files.ts";

/** Ends the revision that stands for a commit with the uncommitted work on top. */
export const WORKTREE = "+worktree";

const isWorktree = (revision: string): boolean => revision.endsWith(WORKTREE);

function textsAmong(files: Map<string, Buffer>): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [path, bytes] of files) {
    const text = textOf(bytes);
    if (text !== undefined) texts.set(path, text);
  }
  return texts;
}

/** Reads a checkout. Of the working tree it gives only what git would commit, less untracked keys and all behind a symlink. */
export function localRepository(root: string, untracked: string[]): Repository {
  const commits = openCommits(root);
  const harmless = untracked.filter((path) => !mayHoldKeys(path));
  const pathSets = new Map<string, Promise<Set<string>>>();
  const texts = new Map<string, string>();

  const pathsAt = (revision: string): Promise<Set<string>> =>
    getOrCreate(pathSets, revision, async () => {
      if (!isWorktree(revision)) return new Set((await commits.list(revision)).keys());
      const tracked = await gitPaths(root, "ls-files", "-z").catch(() => []);
      return new Set([...tracked, ...harmless]);
    });

  async function requireListed(revision: string, path: string): Promise<void> {
    if (!(await pathsAt(revision)).has(path))
      throw new Error("There is no such file, or it is ignored or may hold keys.");
  }

  async function onDisk(revision: string, path: string, maxBytes: number): Promise<string> {
    await requireListed(revision, path);
    const file = join(root, path);
    const real = await realpath(file).catch(() => Promise.reject(new Error("There is no such file.")));
    if (real !== file) throw new Error("The file is behind a symlink.");
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > maxBytes) throw new Error("That is not a file, or is too large to read.");
    return file;
  }

  async function readBytes(revision: string, path: string): Promise<Buffer> {
    if (isWorktree(revision)) return readFile(await onDisk(revision, path, maxBytesOf(path)));
    await requireListed(revision, path);
    const bytes = await commits.readOne(revision, path);
    if (!bytes) throw new Error("That is not a file, or is too large to read.");
    return bytes;
  }

  const read = async (revision: string, path: string): Promise<string> =>
    texts.get(`${revision}:${path}`) ?? requireText(await readBytes(revision, path));

  return {
    read,
    readBytes,
    async readMany(revision, paths) {
      const found = isWorktree(revision)
        ? await readEach(paths, (path) => read(revision, path))
        : textsAmong(await commits.read(revision, paths));
      for (const [path, text] of found) texts.set(`${revision}:${path}`, text);
      return found;
    },
    readStarts(revision, paths) {
      if (!isWorktree(revision)) return commits.readStarts(revision, paths);
      return readEach(paths, async (path) =>
        buffer(createReadStream(await onDisk(revision, path, Infinity), { end: START_BYTES })),
      );
    },
    async entries(commit, paths) {
      const wanted = new Set(paths);
      return new Map(paths.length > 0 ? [...(await commits.list(commit))].filter(([path]) => wanted.has(path)) : []);
    },
    list: async (revision) => [...(await pathsAt(revision))],
    async *linesWith(revision, literals, folder) {
      const paths = [folder || "."];
      if (!isWorktree(revision)) return yield* grep(root, literals, { paths, commit: revision });
      yield* grep(root, literals, { paths: harmless.filter((path) => isUnder(folder, path)), untracked: true });
      if ((await pathsAt(revision)).size > 0) yield* grep(root, literals, { paths });
    },
    async history(revision, path) {
      const commit = revision.replace(WORKTREE, "");
      return (await git(root, "log", "-10", "--format=%h %as %an: %s", commit, "--", path || ".")).split("\n");
    },
  };
}
