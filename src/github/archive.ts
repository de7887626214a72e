import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { createTarDecoder } from "modern-tar";
import { bytesUpTo, textOf } from "../common/bytes.ts";
import { MAX_FILE_BYTES, START_BYTES } from "../packet/limits.ts";
import type { GitHub } from "./client.ts";

const MAX_BYTES = 300_000_000;
const MAX_ENTRIES = 100_000;
const CHUNK_BYTES = 256 * 1024;

export const TOO_LARGE = "The repository is too large to search. Its files can still be read.";

/** Text is whole, and in UTF-8. Of any other file there is only the start, and of a link nothing. */
export type ArchivedFile = { path: string; isText: boolean; content: Buffer };

function keptOf(bytes: Buffer): Omit<ArchivedFile, "path"> {
  if (!bytes.includes(0)) return { isText: true, content: bytes };
  const wide = textOf(bytes);
  if (wide !== undefined) return { isText: true, content: Buffer.from(wide) };
  return { isText: false, content: bytes.subarray(0, START_BYTES) };
}

/** The files of a commit, as they arrive. */
export async function* downloadArchive(
  { octokit, owner, repo }: GitHub,
  ref: string,
  signal: AbortSignal,
): AsyncGenerator<ArchivedFile> {
  const request = { parseSuccessResponseBody: false, signal };
  const { data } = await octokit.rest.repos.downloadTarballArchive({ owner, repo, ref, request });
  // The decoder is told of any error, so the callback has nothing to do.
  const tar = pipeline(Readable.fromWeb(data as never), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  let unpacked = 0;
  let entries = 0;
  try {
    for await (const { header, body } of ReadableStream.from<Uint8Array>(tar).pipeThrough(createTarDecoder())) {
      unpacked += header.size;
      entries++;
      if (unpacked > MAX_BYTES || entries > MAX_ENTRIES) throw new Error(TOO_LARGE);
      const path = header.name.replace(/^[^/]*\//, "");
      const isSearched = header.type === "file" && header.size <= MAX_FILE_BYTES;
      const bytes = await bytesUpTo(body, isSearched ? MAX_FILE_BYTES : START_BYTES);
      if (isSearched) yield { path, ...keptOf(bytes) };
      else if (header.type !== "directory") yield { path, isText: false, content: bytes.subarray(0, START_BYTES) };
    }
  } finally {
    tar.destroy();
  }
}
