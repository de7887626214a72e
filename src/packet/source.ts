import { rowsOf } from "../common/diff.ts";
import { masked } from "../common/secrets.ts";
import type { Anchor, Side } from "../findings/finding.ts";
import type { Tool } from "../meeting/answer-schema.ts";
import type { Coverage, Unread } from "../report/report.ts";
import { locate } from "./locate.ts";
import type { Packet } from "./packet.ts";
import type { Repository } from "./ports.ts";
import { inside, repositoryTools } from "./tools.ts";

/** A packet, and the ways to look beyond it. */
export type Source = {
  packet: Packet;
  tools: Tool[];
  /** Where a quote is, under the path that the change gives the file. */
  locate(path: string, quote: string, near: number, side?: Side): Promise<{ path: string; anchor?: Anchor }>;
  /** The text files among these, masked as seats see them. */
  readMany(revision: string, paths: string[]): Promise<Map<string, string>>;
  /** Notes files of the packet that no seat read after all. */
  miss(files: Unread[]): void;
  coverage(): Coverage;
};

export function sourceOf(packet: Packet, repository: Repository): Source {
  const missed = new Map<string, Unread>();
  const { commit, base, since, leftOut } = packet;
  return {
    packet,
    tools: repositoryTools(repository, { head: commit, base }),
    async locate(cited, quote, near, side) {
      const typed = cited.replace(/^\.?\//, "");
      const file =
        packet.files.find(({ path }) => path === typed) ?? packet.files.find(({ oldPath }) => oldPath === typed);
      const path = file?.path ?? typed;
      const hunks = file?.hunks ?? [];
      // An added or a removed file is whole in its hunk.
      const whole =
        hunks.length === 1 &&
        hunks.flatMap(rowsOf).every(({ mark }, _, [first]) => mark !== " " && mark === first?.mark);
      const read = async (): Promise<string> => masked(await repository.read(commit, inside(path)));
      const text = whole ? undefined : await read().catch(() => undefined);
      const anchor = locate({ text, hunks }, quote, near, side);
      return anchor ? { path, anchor } : { path };
    },
    async readMany(revision, paths) {
      const texts = await repository.readMany(revision, paths);
      return new Map([...texts].map(([path, text]) => [path, masked(text)]));
    },
    miss(files) {
      for (const file of files) missed.set(file.path, file);
    },
    coverage() {
      const read = new Set(packet.parts.flatMap(({ paths }) => paths).filter((path) => !missed.has(path))).size;
      return { commit, ...(since && { since }), read, unread: [...packet.unread, ...missed.values()], leftOut };
    },
  };
}
