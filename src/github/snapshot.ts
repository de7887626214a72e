import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { textOf } from "../common/bytes.ts";
import { isUnder } from "../common/paths.ts";
import { MAX_FILE_BYTES, START_BYTES } from "../packet/limits.ts";
import type { FoundLine, Literals } from "../packet/ports.ts";
import type { ArchivedFile } from "./archive.ts";
import { finderOf, findLines } from "./find-lines.ts";

/** Files are written and searched this much at a time, so other runs never wait long. Any one file fits. */
const BLOCK_BYTES = 1.5 * MAX_FILE_BYTES;

type Span = { position: number; length: number };
type Stored = Span & { path: string; isText: boolean };
type Block = Span & { files: Stored[] };

/**
 * A commit's files, end to end in one unlinked temporary file. No path from the archive
 * reaches the file system, and a crash leaves no code behind.
 */
export class Snapshot {
  #file: FileHandle;
  #index = new Map<string, Stored>();
  #blocks: Block[] = [];

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async store(files: AsyncIterable<ArchivedFile>): Promise<Snapshot> {
    const path = join(tmpdir(), `council-${randomUUID()}`);
    const snapshot = new Snapshot(await open(path, "wx+", 0o600));
    try {
      await unlink(path);
      await snapshot.#fill(files);
      return snapshot;
    } catch (error) {
      await snapshot.close();
      throw error;
    }
  }

  async #fill(files: AsyncIterable<ArchivedFile>): Promise<void> {
    const room = Buffer.allocUnsafe(BLOCK_BYTES);
    let block: Block = { position: 0, length: 0, files: [] };
    const flush = async (): Promise<void> => {
      await this.#file.appendFile(room.subarray(0, block.length));
      this.#blocks.push(block);
      block = { position: block.position + block.length, length: 0, files: [] };
    };
    for await (const { path, isText, content } of files) {
      if (block.length + content.length > BLOCK_BYTES) await flush();
      const stored = { path, isText, position: block.position + block.length, length: content.length };
      this.#index.set(path, stored);
      block.files.push(stored);
      block.length += content.copy(room, block.length);
    }
    await flush();
  }

  async #bytesAt({ position, length }: Span, room = Buffer.allocUnsafe(length)): Promise<Buffer> {
    const { bytesRead } = await this.#file.read(room, 0, length, position);
    return room.subarray(0, bytesRead);
  }

  get paths(): string[] {
    return [...this.#index.keys()];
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
    const room = Buffer.allocUnsafe(BLOCK_BYTES);
    for (const block of this.#blocks) {
      const files = block.files.filter(({ path, isText }) => isText && isUnder(folder, path));
      if (files.length === 0) continue;
      const bytes = await this.#bytesAt(block, room);
      yield files.flatMap(({ path, position, length }) => {
        const start = position - block.position;
        return findLines(path, bytes.subarray(start, start + length), finder);
      });
    }
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
