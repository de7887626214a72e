import { getOrCreate } from "../common/get-or-create.ts";
import { pack } from "../common/lists.ts";
import { MAX_FILE_BYTES } from "../packet/limits.ts";
import { type Entry, MODES } from "../packet/ports.ts";
import { gitBlobs, gitPaths } from "./git.ts";

const BYTES_AT_ONCE = 50_000_000;

type Listed = Entry & { path: string; size: number };

/** The committed files of a checkout. */
export type Commits = {
  list(commit: string): Promise<Map<string, Listed>>;
  /** Leaves out what is missing, too large or a submodule. `keep` takes what is needed of a file's bytes. */
  read<T>(commit: string, paths: string[], keep: (bytes: Buffer) => T | undefined): Promise<Map<string, T>>;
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

  async function read<T>(
    commit: string,
    paths: string[],
    keep: (bytes: Buffer) => T | undefined,
  ): Promise<Map<string, T>> {
    const found = new Map<string, T>();
    if (paths.length === 0) return found;
    const listing = await list(commit);
    const files = paths
      .flatMap((path) => listing.get(path) ?? [])
      .filter(({ mode, size }) => mode !== MODES.submodule && size <= MAX_FILE_BYTES);
    for (const batch of pack(files, BYTES_AT_ONCE, ({ size }) => size)) {
      const contents = await gitBlobs(root, batch);
      for (const [index, { path }] of batch.entries()) {
        const kept = keep(contents[index] as Buffer);
        if (kept !== undefined) found.set(path, kept);
      }
    }
    return found;
  }
  return { list, read };
}
