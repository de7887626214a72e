import { getOrCreate } from "../common/get-or-create.ts";
import { unique } from "../common/lists.ts";
import { folderOf } from "../common/paths.ts";
import type { TreeEntry } from "../packet/ports.ts";
import type { GitHub } from "./client.ts";
import type { LoadObject } from "./objects.ts";

/** Past this many lookups, one listing of the whole commit is cheaper. */
const MANY = 300;

type Entries = Map<string, TreeEntry>;

export type Trees = {
  /** Every file of a commit, or nothing if GitHub cannot list so many. */
  listAll(commit: string): Promise<Entries | undefined>;
  entries(commit: string, paths: string[]): Promise<Entries>;
  /** Thins out a long list of paths, most of which may not exist. */
  worthLoading(commit: string, paths: string[]): Promise<string[]>;
};

export function openTrees({ octokit, owner, repo }: GitHub, load: LoadObject): Trees {
  const listings = new Map<string, Promise<Entries | undefined>>();

  const listAll = (commit: string): Promise<Entries | undefined> =>
    getOrCreate(listings, commit, async () => {
      const { data } = await octokit.rest.git.getTree({ owner, repo, tree_sha: commit, recursive: "1" });
      const files = data.tree.filter(({ type }) => type !== "tree");
      return data.truncated ? undefined : new Map(files.map(({ path, mode, sha }) => [path, { mode, blob: sha }]));
    });

  async function listFolders(commit: string, folders: string[]): Promise<Entries> {
    const listed = folders.map(async (folder) => {
      const entries = (await load(commit, folder.slice(0, -1)))?.entries ?? [];
      return entries.map(({ name, mode, oid }) => [folder + name, { mode: mode.toString(8), blob: oid }] as const);
    });
    return new Map((await Promise.all(listed)).flat());
  }

  return {
    listAll,
    async entries(commit, paths) {
      const folders = unique(paths.map(folderOf));
      const all = folders.length > MANY ? await listAll(commit) : undefined;
      const known = all ?? (await listFolders(commit, folders));
      return new Map(paths.flatMap((path) => (known.has(path) ? [[path, known.get(path) as TreeEntry]] : [])));
    },
    async worthLoading(commit, paths) {
      const all = paths.length > MANY ? await listAll(commit) : undefined;
      return all ? paths.filter((path) => all.has(path)) : paths;
    },
  };
}
