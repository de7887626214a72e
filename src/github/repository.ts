import pLimit from "p-limit";
import { textOf } from "../common/bytes.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { pack } from "../common/lists.ts";
import { MAX_FILE_BYTES } from "../packet/limits.ts";
import type { Repository } from "../packet/ports.ts";
import { compare } from "./changes.ts";
import { type GitHub, query, statusOf } from "./client.ts";
import { Snapshot, TOO_LARGE } from "./snapshot.ts";

/** GraphQL requests die after ten seconds, so batches stay small. */
const BLOBS_PER_QUERY = 60;
const DOWNLOAD_MS = 120_000;
/** GitHub's figure includes all history. Past these, a snapshot waits until it is asked for, or is not tried. */
const EAGER_KILOBYTES = 50_000;
const MAX_KILOBYTES = 2_000_000;

type Blob = { text?: string | null; isTruncated?: boolean } | null;

export async function readBlobs(github: GitHub, revision: string, paths: string[]): Promise<Map<string, string>> {
  const batches = await pLimit(8).map(pack(paths, BLOBS_PER_QUERY), async (batch) => {
    const declared = batch.map((_, index) => `$p${index}: String!`).join(", ");
    const fields = batch
      .map((_, index) => `p${index}: object(expression: $p${index}) { ... on Blob { text isTruncated } }`)
      .join(" ");
    const text = `query Blobs($owner: String!, $repo: String!, ${declared}) { repository(owner: $owner, name: $repo) { ${fields} } }`;
    const blobs = await query<Record<string, Blob>>(
      github,
      text,
      Object.fromEntries(batch.map((path, index) => [`p${index}`, `${revision}:${path}`])),
    );
    return batch.flatMap((path, index): [string, string][] => {
      const blob = blobs[`p${index}`];
      return typeof blob?.text === "string" && !blob.isTruncated ? [[path, blob.text]] : [];
    });
  });
  return new Map(batches.flat());
}

/** Reads one repository. A revision is a commit, or `a...b` for where two commits forked. */
export function openRepository(github: GitHub, kilobytes: number): Repository & { close(): Promise<void> } {
  const { octokit, owner, repo } = github;
  const closed = new AbortController();
  const forks = new Map<string, Promise<string>>();
  const texts = new Map<string, Promise<string>>();
  const downloads = new Map<string, Promise<Snapshot>>();
  const ready = new Map<string, Snapshot>();

  async function commitOf(revision: string): Promise<string> {
    const [from = "", to] = revision.split("...");
    return to
      ? getOrCreate(forks, revision, async () => (await compare(github, from, to)).merge_base_commit.sha)
      : revision;
  }

  const snapshotOf = (revision: string): Promise<Snapshot> =>
    getOrCreate(downloads, revision, async () => {
      if (kilobytes > MAX_KILOBYTES) throw new Error(TOO_LARGE);
      const signal = AbortSignal.any([closed.signal, AbortSignal.timeout(DOWNLOAD_MS)]);
      const snapshot = await Snapshot.download(github, await commitOf(revision), signal);
      ready.set(revision, snapshot);
      return snapshot;
    });

  async function fetchFile(revision: string, path: string): Promise<string> {
    const request = {
      owner,
      repo,
      path,
      ref: await commitOf(revision),
      mediaType: { format: "raw" },
      request: { parseSuccessResponseBody: false },
    };
    const { data, headers } = await octokit.rest.repos.getContent(request).catch((error) => {
      throw statusOf(error) === 404 ? new Error("There is no such file.") : error;
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of data as unknown as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) throw new Error("The file is too large to read.");
      chunks.push(chunk);
    }
    if (headers["content-type"]?.startsWith("application/json")) throw new Error("That is not a file.");
    return textOf(Buffer.concat(chunks)) ?? Promise.reject(new Error("The file is binary."));
  }

  return {
    async readMany(revision, paths) {
      const found = await readBlobs(github, revision, paths);
      for (const [path, text] of found) texts.set(`${revision}:${path}`, Promise.resolve(text));
      return found;
    },
    // An archive leaves out what is marked export-ignore, so a miss there is asked for again.
    read: (revision, path) =>
      getOrCreate(
        texts,
        `${revision}:${path}`,
        async () => (await ready.get(revision)?.read(path)) ?? fetchFile(revision, path),
      ),
    list: (revision) =>
      snapshotOf(revision).then(
        ({ paths }) => paths,
        async () => {
          const { data } = await octokit.rest.git.getTree({
            owner,
            repo,
            tree_sha: await commitOf(revision),
            recursive: "1",
          });
          if (data.truncated) throw new Error("The repository is too large to list. Its files can still be read.");
          return data.tree.flatMap(({ type, path }) => (type === "blob" ? path : []));
        },
      ),
    async *scan(revision, wanted) {
      const snapshot = await snapshotOf(revision);
      for (const path of snapshot.paths.filter(wanted)) yield [path, (await snapshot.read(path)) ?? ""];
    },
    async history(revision, path) {
      const { data } = await octokit.rest.repos.listCommits({
        owner,
        repo,
        sha: await commitOf(revision),
        path,
        per_page: 10,
      });
      return data.map(
        ({ sha, commit }) =>
          `${sha.slice(0, 7)} ${commit.author?.date?.slice(0, 10)} ${commit.author?.name}: ${commit.message.split("\n")[0]}`,
      );
    },
    prepare(revision) {
      if (kilobytes <= EAGER_KILOBYTES) snapshotOf(revision).catch(() => downloads.delete(revision));
    },
    async close() {
      closed.abort();
      await Promise.allSettled([...downloads.values()].map(async (download) => (await download).close()));
    },
  };
}
