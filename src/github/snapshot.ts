import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { createTarDecoder } from "modern-tar";
import { textOf } from "../common/bytes.ts";
import { isUnder } from "../common/paths.ts";
import { MAX_SEARCHED_BYTES, START_BYTES } from "../packet/limits.ts";
import type { FoundLine, Literals } from "../packet/ports.ts";
import type { GitHub } from "./client.ts";

const MAX_BYTES = 300_000_000;
const MAX_ENTRIES = 100_000;
/** Files are written and searched this much at a time, so other runs never wait long. */
const BLOCK_BYTES = 1_000_000;
const NEWLINE = Buffer.from("\n");

export const TOO_LARGE = "The repository is too large to search. Its files can still be read.";

type Span = { position: number; length: number };
/** Of a binary or very large file, only the start is kept. */
type Stored = Span & { path: string; isText: boolean };
type Block = Span & { files: Stored[] };

async function contentOf(body: ReadableStream<Uint8Array>, enough: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > enough) break;
  }
  return Buffer.concat(chunks);
}

/** Matches bytes, read as Latin-1, which spares decoding what holds no match. */
function finderOf({ anyOf, ignoreCase }: Literals): RegExp {
  const asBytes = (literal: string): string => Buffer.from(literal).toString("hex").replace(/../g, "\\x$&");
  return new RegExp(anyOf.map(asBytes).join("|"), ignoreCase ? "gi" : "g");
}

function linesIn(bytes: Buffer, block: Block, finder: RegExp, folder: string): FoundLine[] {
  const found: FoundLine[] = [];
  const all = bytes.toString("latin1");
  for (const { path, position, length } of block.files.filter((file) => file.isText && isUnder(folder, file.path))) {
    const offset = position - block.position;
    const text = all.slice(offset, offset + length + NEWLINE.length);
    finder.lastIndex = 0;
    for (let match = finder.exec(text); match && match.index < length; match = finder.exec(text)) {
      const start = match.index === 0 ? 0 : text.lastIndexOf("\n", match.index - 1) + 1;
      const end = text.indexOf("\n", match.index);
      found.push({ path, line: bytes.toString("utf8", offset + start, offset + end).replace(/\r$/, "") });
      finder.lastIndex = end + 1;
    }
  }
  return found;
}

/**
 * A commit's files, end to end in one unlinked temporary file. No path from the archive
 * reaches the file system, and a crash leaves no code behind.
 */
export class Snapshot {
  readonly paths: string[] = [];
  #file: FileHandle;
  #index = new Map<string, Stored>();
  #blocks: Block[] = [];

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async download({ octokit, owner, repo }: GitHub, ref: string, signal: AbortSignal): Promise<Snapshot> {
    const request = { parseSuccessResponseBody: false, signal };
    const { data } = await octokit.rest.repos.downloadTarballArchive({ owner, repo, ref, request });
    const path = join(tmpdir(), `council-${randomUUID()}`);
    const snapshot = new Snapshot(await open(path, "wx+", 0o600));
    // The decoder is told of any error, so the callback has nothing to do.
    const tar = pipeline(Readable.fromWeb(data as never), createGunzip({ chunkSize: BLOCK_BYTES / 4 }), () => {});
    try {
      await unlink(path);
      await snapshot.#fill(ReadableStream.from(tar));
      return snapshot;
    } catch (error) {
      tar.destroy();
      await snapshot.close();
      throw error;
    }
  }

  async #fill(tar: ReadableStream<Uint8Array>): Promise<void> {
    let unpacked = 0;
    let block: Block = { position: 0, length: 0, files: [] };
    let contents: Buffer[] = [];
    const flush = async (): Promise<void> => {
      await this.#file.appendFile(Buffer.concat(contents));
      this.#blocks.push(block);
      block = { position: block.position + block.length, length: 0, files: [] };
      contents = [];
    };

    let entries = 0;
    for await (const { header, body } of tar.pipeThrough(createTarDecoder())) {
      unpacked += header.size;
      entries++;
      if (unpacked > MAX_BYTES || entries > MAX_ENTRIES) throw new Error(TOO_LARGE);
      const path = header.name.replace(/^[^/]*\//, "");
      const isSmall = header.size <= MAX_SEARCHED_BYTES;
      const bytes = await contentOf(body, isSmall ? MAX_SEARCHED_BYTES : START_BYTES);
      if (header.type !== "directory") this.paths.push(path);
      if (header.type !== "file") continue;

      // Text with NUL bytes is UTF-16, and is kept as UTF-8 so that it can be searched.
      const decoded = isSmall && bytes.includes(0) ? textOf(bytes) : undefined;
      const isText = decoded !== undefined || (isSmall && !bytes.includes(0));
      const content =
        decoded === undefined ? bytes.subarray(0, isText ? undefined : START_BYTES) : Buffer.from(decoded);
      const stored = { path, isText, position: block.position + block.length, length: content.length };
      this.#index.set(path, stored);
      block.files.push(stored);
      block.length += content.length + NEWLINE.length;
      contents.push(content, NEWLINE);
      if (block.length >= BLOCK_BYTES) await flush();
    }
    await flush();
  }

  async #bytesAt({ position, length }: Span): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }

  async read(path: string): Promise<string | undefined> {
    const stored = this.#index.get(path);
    return stored?.isText ? textOf(await this.#bytesAt(stored)) : undefined;
  }

  async readStart(path: string): Promise<Buffer | undefined> {
    const stored = this.#index.get(path);
    return stored && this.#bytesAt({ position: stored.position, length: Math.min(stored.length, START_BYTES) });
  }

  async *linesWith(literals: Literals, folder: string): AsyncGenerator<FoundLine[]> {
    const finder = finderOf(literals);
    for (const block of this.#blocks) {
      if (block.files.some(({ path }) => isUnder(folder, path)))
        yield linesIn(await this.#bytesAt(block), block, finder, folder);
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
