import { readEach } from "../common/read-each.ts";
import type { Tool } from "../meeting/answer-schema.ts";
import type { Coverage, Unread } from "../report/report.ts";
import type { Packet } from "./packet.ts";
import { type FindPlace, placeFinder } from "./place.ts";
import type { Repository } from "./ports.ts";
import { findRelated } from "./related.ts";
import { repositoryTools } from "./tools.ts";
import { viewReader } from "./view.ts";

/** A packet, and the ways to look beyond it. */
export type Source = {
  packet: Packet;
  tools: Tool[];
  locate: FindPlace;
  /** The definitions and callers of what changed, for a prompt. It depends on timing, and may be empty. */
  related(): Promise<string>;
  /** The text files among these, masked as seats see them. */
  readMany(revision: string, paths: string[]): Promise<Map<string, string>>;
  /** Notes files of the packet that no seat read after all. */
  miss(files: Unread[]): void;
  coverage(): Coverage;
};

export function sourceOf(packet: Packet, repository: Repository): Source {
  const missed = new Map<string, Unread>();
  const { commit, base, since, leftOut } = packet;
  const readView = viewReader(repository);
  return {
    packet,
    tools: repositoryTools(repository, readView, { head: commit, base }),
    locate: placeFinder(packet, readView),
    async readMany(revision, paths) {
      const found = await repository.readMany(revision, paths);
      return readEach([...found.keys()], async (path) => (await readView(revision, path)).text);
    },
    related: () => findRelated(repository, readView, packet),
    miss(files) {
      for (const file of files) missed.set(file.path, file);
    },
    coverage() {
      const read = new Set(packet.parts.flatMap(({ paths }) => paths).filter((path) => !missed.has(path))).size;
      return { commit, ...(since && { since }), read, unread: [...packet.unread, ...missed.values()], leftOut };
    },
  };
}
