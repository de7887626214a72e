import { bytesUpTo, requireText, textOf } from "../common/bytes.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { readEach } from "../common/read-each.ts";
import { maxBytesOf, START_BYTES } from "../packet/limits.ts";
import type { Repository } from "../packet/ports.ts";
import { downloadArchive, TOO_LARGE } from "./archive.ts";
import { type GitHub, statusOf } from "./client.ts";
import { loadTexts, objectLoader } from "./objects.ts";
import { Snapshot } from "./snapshot.ts";
import { openTrees } from "./trees.ts";

const DOWNLOAD_MS = 120_000;
/** GitHub's figure includes all history. Past these, a snapshot waits until it is asked for, or is not tried. */
const EAGER_KILOBYTES = 50_000;
const MAX_KILOBYTES = 2_000_000;
/** Each start of a file costs a request. For more than a few a snapshot is tried, and past the most none is fetched. */
const FEW_STARTS = 10;
const MOST_STARTS = 100;

/** Stops once it has more than `enough`. */
async function fetchBytes(
  { octokit, owner, repo }: GitHub,
  ref: string,
  path: string,
  enough: number,
): Promise<Buffer> {
  const raw = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };
  const { data, headers } = await octokit.rest.repos.getContent({ owner, repo, path, ref, ...raw }).catch((error) => {
    throw statusOf(error) === 404 ? new Error("There is no such file.") : error;
  });
  const bytes = await bytesUpTo(data as unknown as AsyncIterable<Uint8Array>, enough);
  if (headers["content-type"]?.startsWith("application/json")) throw new Error("That is not a file.");
  return bytes;
}

async function fetchHistory({ octokit, owner, repo }: GitHub, sha: string, path: string): Promise<string[]> {
  const { data } = await octokit.rest.repos.listCommits({ owner, repo, sha, path, per_page: 10 });
  return data.map(
    ({ sha, commit: { author, message } }) =>
      `${sha.slice(0, 7)} ${author?.date?.slice(0, 10)} ${author?.name}: ${message.split("\n")[0]}`,
  );
}

/** Reads one repository. A revision is a commit. */
export function openRepository(github: GitHub, kilobytes: number): Repository & { close(): Promise<void> } {
  const closed = new AbortController();
  const load = objectLoader(github);
  const trees = openTrees(github, load);
  const texts = new Map<string, Promise<string>>();
  const downloads = new Map<string, Promise<Snapshot>>();
  const ready = new Map<string, Snapshot>();

  const download = (commit: string): Promise<Snapshot> =>
    getOrCreate(downloads, commit, async () => {
      if (kilobytes > MAX_KILOBYTES) throw new Error(TOO_LARGE);
      const signal = AbortSignal.any([closed.signal, AbortSignal.timeout(DOWNLOAD_MS)]);
      const snapshot = await Snapshot.store(downloadArchive(github, commit, signal));
      ready.set(commit, snapshot);
      return snapshot;
    });

  async function readBytes(commit: string, path: string): Promise<Buffer> {
    const bytes = await fetchBytes(github, commit, path, maxBytesOf(path));
    if (bytes.length > maxBytesOf(path)) throw new Error("The file is too large to read.");
    return bytes;
  }

  // An archive leaves out what is marked export-ignore, so a miss there is asked for again.
  const read = (commit: string, path: string): Promise<string> =>
    getOrCreate(
      texts,
      `${commit}:${path}`,
      async () => (await ready.get(commit)?.read(path)) ?? requireText(await readBytes(commit, path)),
    );

  return {
    read,
    readBytes,
    entries: trees.entries,
    // Never from the archive, whose files the change's own attributes can rewrite.
    async readMany(commit, paths) {
      const readLong = async (path: string, bytes: number): Promise<string | undefined> =>
        bytes <= maxBytesOf(path) ? textOf(await readBytes(commit, path)) : undefined;
      const found = await loadTexts(load, commit, await trees.worthLoading(commit, paths), readLong);
      for (const [path, text] of found) texts.set(`${commit}:${path}`, Promise.resolve(text));
      return found;
    },
    async readStarts(commit, paths) {
      const snapshot = paths.length > FEW_STARTS ? await download(commit).catch(() => undefined) : undefined;
      const held = await readEach(paths, async (path) => snapshot?.readStart(path));
      const missing = paths.filter((path) => !held.has(path)).slice(0, MOST_STARTS);
      return new Map([...held, ...(await readEach(missing, (path) => fetchBytes(github, commit, path, START_BYTES)))]);
    },
    async list(commit) {
      const snapshot = await download(commit).catch(() => undefined);
      const paths = snapshot?.paths ?? (await trees.listAll(commit))?.keys();
      if (!paths) throw new Error("The repository is too large to list. Its files can still be read.");
      return [...paths];
    },
    async *linesWith(commit, literals, folder) {
      yield* (await download(commit)).linesWith(literals, folder);
    },
    history: (commit, path) => fetchHistory(github, commit, path),
    prepare(commit) {
      if (kilobytes <= EAGER_KILOBYTES) download(commit).catch(() => downloads.delete(commit));
    },
    async close() {
      closed.abort();
      await Promise.allSettled([...downloads.values()].map(async (snapshot) => (await snapshot).close()));
    },
  };
}
