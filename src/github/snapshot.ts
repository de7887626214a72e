import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { createTarDecoder } from "modern-tar";
import { textOf } from "../common/bytes.ts";
import { MAX_FILE_BYTES } from "../packet/limits.ts";
import type { GitHub } from "./client.ts";

const MAX_BYTES = 300_000_000;
const MAX_ENTRIES = 100_000;

export const TOO_LARGE = "The repository is too large to search. Its files can still be read.";

/**
 * A commit's files, end to end in one unlinked temporary file. No path from the archive
 * reaches the file system, and a crash leaves no code behind.
 */
export class Snapshot {
  #file: FileHandle;
  #index = new Map<string, { position: number; length: number } | undefined>();

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async download({ octokit, owner, repo }: GitHub, ref: string, signal: AbortSignal): Promise<Snapshot> {
    const { data } = await octokit.rest.repos.downloadTarballArchive({
      owner,
      repo,
      ref,
      request: { parseSuccessResponseBody: false, signal },
    });
    const tar = pipeline(Readable.fromWeb(data as never), createGunzip(), () => {});
    const path = join(tmpdir(), `council-${randomUUID()}`);
    const snapshot = new Snapshot(await open(path, "wx+", 0o600));
    try {
      await unlink(path);
      await snapshot.#fill(Readable.toWeb(tar) as ReadableStream<Uint8Array>);
      return snapshot;
    } catch (error) {
      tar.destroy();
      await snapshot.close();
      throw error;
    }
  }

  async #fill(tar: ReadableStream<Uint8Array>): Promise<void> {
    let [position, bytes, entries] = [0, 0, 0];
    for await (const { header, body } of tar.pipeThrough(createTarDecoder())) {
      bytes += header.size;
      if (bytes > MAX_BYTES || ++entries > MAX_ENTRIES) throw new Error(TOO_LARGE);
      const path = header.name.replace(/^[^/]*\//, "");
      if (header.type === "file" && header.size <= MAX_FILE_BYTES) {
        const content = await buffer(body);
        await this.#file.write(content, 0, content.length, position);
        this.#index.set(path, { position, length: content.length });
        position += content.length;
      } else {
        await body.cancel();
        if (header.type !== "directory") this.#index.set(path, undefined);
      }
    }
  }

  get paths(): string[] {
    return [...this.#index.keys()];
  }

  async read(path: string): Promise<string | undefined> {
    const place = this.#index.get(path);
    return place && textOf((await this.#file.read({ buffer: Buffer.alloc(place.length), ...place })).buffer);
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
