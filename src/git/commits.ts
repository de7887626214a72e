import DataLoader from "dataloader";
import { getOrCreate } from "../common/get-or-create.ts";
import { pack } from "../common/lists.ts";
import { maxBytesOf, START_BYTES } from "../packet/limits.ts";
import { FILE_MODES, type TreeEntry } from "../packet/ports.ts";
import { gitBlobs, gitPaths } from "./git.ts";

const BYTES_AT_ONCE = 50_000_000;

type Listed = TreeEntry & { path: string; size: number };

/** The committed files of a checkout. */
export type Commits = {
  list(commit: string): Promise<Map<string, Listed>>;
  /** These leave out what is missing, too large or a submodule. */
  read(commit: string, paths: string[]): Promise<Map<string, Buffer>>;
  readStarts(commit: string, paths: string[]): Promise<Map<string, Buffer>>;
  /** Files that are asked for at the same moment share a process. */
  readOne(commit: string, path: string): Promise<Buffer | undefined>;
};

function parseRow(row: string): Listed {
  const tab = row.indexOf("\t");
  const [mode = "", , blob = "", size] = row.slice(0, tab).split(/ +/);
  return { path: row.slice(tab + 1), mode, blob, size: Number(size) };
}

export function openCommits(root: string): Commits {
  const listings = new Map<string, Promise<Map<string, Listed>>>();
  const list: Commits["list"] = (commit) =>
    getOrCreate(listings, commit, async () => {
      // A saved diff can be read outside any checkout.
      const rows = await gitPaths(root, "ls-tree", "-rzl", commit).catch(() => []);
      return new Map(rows.map(parseRow).map((file) => [file.path, file]));
    });

  async function find(commit: string, paths: string[]): Promise<Listed[]> {
    const listing = paths.length > 0 ? await list(commit) : undefined;
    return paths.flatMap((path) => listing?.get(path) ?? []).filter(({ mode }) => mode !== FILE_MODES.submodule);
  }

  async function readUpTo(files: Listed[], bytes: number): Promise<Map<string, Buffer>> {
    const found = new Map<string, Buffer>();
    for (const batch of pack(files, BYTES_AT_ONCE, ({ size }) => size)) {
      const contents = await gitBlobs(root, batch);
      // A copy lets go of the rest of the batch.
      for (const [index, { path }] of batch.entries())
        found.set(path, Buffer.from(contents[index]?.subarray(0, bytes) ?? []));
    }
    return found;
  }

  async function read(commit: string, paths: string[]): Promise<Map<string, Buffer>> {
    const files = (await find(commit, paths)).filter(({ path, size }) => size <= maxBytesOf(path));
    return readUpTo(files, Number.POSITIVE_INFINITY);
  }

  const loaders = new Map<string, DataLoader<string, Buffer | undefined>>();
  function readOne(commit: string, path: string): Promise<Buffer | undefined> {
    async function readBatch(paths: readonly string[]): Promise<(Buffer | undefined)[]> {
      const found = await read(commit, [...paths]);
      return paths.map((each) => found.get(each));
    }
    return getOrCreate(loaders, commit, () => new DataLoader(readBatch, { cache: false })).load(path);
  }

  return {
    list,
    read,
    readOne,
    async readStarts(commit, paths) {
      const files = (await find(commit, paths)).filter(({ size }) => size <= BYTES_AT_ONCE);
      return readUpTo(files, START_BYTES);
    },
  };
}
