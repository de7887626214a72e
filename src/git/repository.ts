import { createReadStream } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { requireText, textOf } from "../common/bytes.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { pack } from "../common/lists.ts";
import { readEach } from "../common/read-each.ts";
import { MAX_FILE_BYTES, START_BYTES } from "../packet/limits.ts";
import { type Entry, type FoundLine, type Literals, MODES, type Repository } from "../packet/ports.ts";
import { git, gitBlobs, gitLines, gitPaths } from "./git.ts";
import { mayHoldKeys } from "./key-files.ts";

/** Ends the revision that stands for a commit with the uncommitted work on top. */
export const WORKTREE = "+worktree";

const BYTES_AT_ONCE = 50_000_000;
/** Whatever the user's git config or the change's attributes say, the output has one form. */
const GREP = [
  "grep",
  "--fixed-strings",
  "--text",
  "-z",
  "-H",
  "--no-color",
  "--no-line-number",
  "--no-column",
  "--no-recurse-submodules",
];

type Listing = Map<string, Entry & { size: number }>;

const isWorktree = (revision: string): boolean => revision.endsWith(WORKTREE);

async function listCommit(root: string, commit: string): Promise<Listing> {
  const rows = await gitPaths(root, "ls-tree", "-rzl", commit).catch(() => []);
  return new Map(
    rows.map((row) => {
      const tab = row.indexOf("\t");
      const [mode = "", , blob = "", size] = row.slice(0, tab).split(/ +/);
      return [row.slice(tab + 1), { mode, blob, size: Number(size) }];
    }),
  );
}

async function* grep(
  root: string,
  revision: string,
  { anyOf, ignoreCase }: Literals,
  folder: string,
): AsyncGenerator<FoundLine[]> {
  const patterns = (anyOf.length > 0 ? anyOf : [""]).flatMap((literal) => ["-e", literal]);
  const where = isWorktree(revision) ? "--untracked" : revision;
  const prefix = isWorktree(revision) ? "" : `${revision}:`;
  const args = [...GREP, ...(ignoreCase ? ["-i"] : []), ...patterns, where, "--", folder || "."];
  for await (const rows of gitLines(root, ...args)) {
    yield rows.map((row) => {
      const end = row.indexOf("\0");
      return { path: row.slice(prefix.length, end), line: row.slice(end + 1).replace(/\r$/, "") };
    });
  }
}

/** Reads a checkout. Of the working tree it gives only what git would commit, less untracked keys and all behind a symlink. */
export function localRepository(root: string, untracked: string[]): Repository {
  const listings = new Map<string, Promise<Listing>>();
  const pathSets = new Map<string, Promise<Set<string>>>();
  const texts = new Map<string, string>();

  const listingOf = (commit: string): Promise<Listing> => getOrCreate(listings, commit, () => listCommit(root, commit));

  const pathsAt = (revision: string): Promise<Set<string>> =>
    getOrCreate(pathSets, revision, async () => {
      if (!isWorktree(revision)) return new Set((await listingOf(revision)).keys());
      const tracked = await gitPaths(root, "ls-files", "-z").catch(() => []);
      return new Set([...tracked, ...untracked.filter((path) => !mayHoldKeys(path))]);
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

  /** Leaves out what is missing, too large or a submodule. `keep` lets go of what is not needed. */
  async function readCommitted<T>(
    commit: string,
    paths: string[],
    keep: (bytes: Buffer) => T | undefined,
  ): Promise<Map<string, T>> {
    const listing = paths.length > 0 ? await listingOf(commit) : new Map();
    const files = paths.flatMap((path) => {
      const entry = listing.get(path);
      return entry && entry.mode !== MODES.submodule && entry.size <= MAX_FILE_BYTES ? { path, ...entry } : [];
    });
    const found = new Map<string, T>();
    for (const batch of pack(files, BYTES_AT_ONCE, ({ size }) => size)) {
      for (const [index, bytes] of (await gitBlobs(root, batch)).entries()) {
        const kept = keep(bytes);
        if (kept !== undefined) found.set(batch[index].path, kept);
      }
    }
    return found;
  }

  async function readBytes(revision: string, path: string): Promise<Buffer> {
    if (isWorktree(revision)) return readFile(await onDisk(revision, path, MAX_FILE_BYTES));
    await requireListed(revision, path);
    const bytes = (await readCommitted(revision, [path], (all) => all)).get(path);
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
        : await readCommitted(revision, paths, textOf);
      for (const [path, text] of found) texts.set(`${revision}:${path}`, text);
      return found;
    },
    readStarts(revision, paths) {
      if (!isWorktree(revision))
        return readCommitted(revision, paths, (bytes) => Buffer.from(bytes.subarray(0, START_BYTES)));
      return readEach(paths, async (path) =>
        buffer(createReadStream(await onDisk(revision, path, Infinity), { end: START_BYTES })),
      );
    },
    async entries(commit, paths) {
      const wanted = new Set(paths);
      return new Map(paths.length > 0 ? [...(await listingOf(commit))].filter(([path]) => wanted.has(path)) : []);
    },
    list: async (revision) => [...(await pathsAt(revision))],
    async *linesWith(revision, literals, folder) {
      const allowed = pathsAt(revision);
      for await (const lines of grep(root, revision, literals, folder)) {
        const paths = await allowed;
        yield lines.filter(({ path }) => paths.has(path));
      }
    },
    async history(revision, path) {
      const commit = revision.replace(WORKTREE, "");
      return (await git(root, "log", "-10", "--format=%h %as %an: %s", commit, "--", path || ".")).split("\n");
    },
    canSearchNow: () => true,
  };
}
