import type { Tool } from "../meeting/answer-schema.ts";
import type { Packet } from "./packet.ts";
import { type FindPlace, placeFinder } from "./place.ts";
import type { Repository } from "./ports.ts";
import { repositoryTools } from "./tools.ts";
import { readAsSeen, viewReader } from "./view.ts";

/** A packet, and the ways to look beyond it. */
export type Source = {
  packet: Packet;
  tools: Tool[];
  locate: FindPlace;
  /** The text files among these, as seats see them. */
  readMany(revision: string, paths: string[]): Promise<Map<string, string>>;
};

export function sourceOf(packet: Packet, repository: Repository): Source {
  const readView = viewReader(repository);
  return {
    packet,
    tools: repositoryTools(repository, readView, { head: packet.commit, base: packet.base }),
    locate: placeFinder(packet, readView),
    readMany: (revision, paths) => readAsSeen(repository, revision, paths),
  };
}
