import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Finding } from "../findings/finding.ts";
import type { Conversation, Note } from "../github/conversation.ts";
import type { Reviewed } from "../packet/incremental.ts";
import type { Dissent } from "../report/report.ts";

/** Stored records must open in every later release: add fields freely, and migrate under a new version. */
const VERSION = 1;
const MARKER = new RegExp(`^<!-- council:${VERSION} ([\\w-]+) (\\d+)/(\\d+) ([\\w-]*) -->`);
const MAX_RECORD_BYTES = 20_000_000;

export type VerdictRecord = {
  run: string;
  mode: string;
  at: string;
  commit?: string | undefined;
  cents: number;
  end: "verdict" | "idle" | "failed" | "cancelled";
  /** Fingerprints of the topic, and of all in the command that decides what is looked for. */
  topic: string;
  kind: string;
  dissent: Dissent[];
  /** The findings that stand after this run. */
  findings?: Finding[] | undefined;
  reviewed?: Reviewed | undefined;
  state?: unknown;
};

export type Spending = { run: string; at: string; auto: boolean; cents: number; capCents: number; ended: boolean };

export type StatusRecord = {
  runs: Spending[];
  /** What the runs that no longer fit in `runs` spent. */
  earlierCents: number;
  /** The latest verdict that was posted nowhere else, for each kind of command. */
  quiet: VerdictRecord[];
  /** A second copy of the findings that stand, since editing a verdict voids its record. */
  standing?: Pick<VerdictRecord, "at" | "findings"> | undefined;
};

export type Marker = { id: string; page: number; pages: number; data: string };

/** Every body that Council writes starts with one of these. */
export const marker = (id: string, page = 1, pages = 1, data = ""): string =>
  `<!-- council:${VERSION} ${id} ${page}/${pages} ${data} -->`;

export function markerOf(body: string): Marker | undefined {
  const [, id, page, pages, data = ""] = MARKER.exec(body) ?? [];
  return id ? { id, page: Number(page), pages: Number(pages), data } : undefined;
}

type Place = Pick<Conversation, "repository" | "number">;

export const seal = ({ repository, number }: Place, id: string, record: VerdictRecord | StatusRecord): string =>
  deflateRawSync(
    JSON.stringify({ repository: repository.name, repositoryId: repository.id, thread: number, id, record }),
  ).toString("base64url");

export type Stored<T> = { id: string; record: T; notes: Note[] };

/** The records that can be believed: at the start of bodies that we wrote and nobody else edited, and naming this thread. */
export function recordsIn({ repository, number }: Place, notes: Note[]): Stored<unknown>[] {
  const marked = notes.flatMap((note) => {
    const found = note.ours && !note.editedByOther && markerOf(note.body);
    return found ? { note, ...found } : [];
  });
  return marked
    .filter(({ page, data }) => page === 1 && data)
    .flatMap((first) => {
      const pages = [
        first,
        ...marked.filter(({ id, page }) => id === first.id && page > 1).sort((a, b) => a.page - b.page),
      ];
      try {
        const bytes = inflateRawSync(Buffer.from(pages.map(({ data }) => data).join(""), "base64url"), {
          maxOutputLength: MAX_RECORD_BYTES,
        });
        const sealed = JSON.parse(bytes.toString());
        // The id outlives a rename of the repository.
        const here =
          (sealed.repositoryId === repository.id || sealed.repository === repository.name) && sealed.thread === number;
        return here && sealed.id === first.id
          ? { id: first.id, record: sealed.record, notes: pages.map(({ note }) => note) }
          : [];
      } catch {
        return []; // A page of it is missing.
      }
    });
}
