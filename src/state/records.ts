import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod";
import { groupBy } from "../common/lists.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Note } from "../github/notes.ts";
import { format1 } from "./format-1.ts";
import { type AnyRecord, anyRecord } from "./schema.ts";

const FORMAT = 2;
const FORMATS: Record<number, z.ZodType<AnyRecord>> = { 1: format1, [FORMAT]: anyRecord };
const MARKER = /^<!-- council:(\d+) ([\w-]+) (\d+)\/(\d+) ([\w-]*) -->/;
const MAX_RECORD_BYTES = 20_000_000;

export type Marker = { format: number; id: string; page: number; pages: number; data: string };

/** Every body that Council writes starts with one of these. */
export const marker = (id: string, page = 1, pages = 1, data = ""): string =>
  `<!-- council:${FORMAT} ${id} ${page}/${pages} ${data} -->`;

export function markerOf(body: string): Marker | undefined {
  const [, format, id, page, pages, data = ""] = MARKER.exec(body) ?? [];
  return id ? { format: Number(format), id, page: Number(page), pages: Number(pages), data } : undefined;
}

/** A record names where it was posted, so that a copy of it elsewhere is not believed. */
type Address = { repository: Pick<Conversation["repository"], "id" | "name">; number: number };

const envelope = z.object({
  repository: z.string(),
  repositoryId: z.string(),
  thread: z.number(),
  id: z.string(),
  record: z.unknown(),
});

export function encodeRecord({ repository, number }: Address, id: string, record: AnyRecord): string {
  const contents = { repository: repository.name, repositoryId: repository.id, thread: number, id, record };
  return deflateRawSync(JSON.stringify(contents)).toString("base64url");
}

function decodeRecord({ repository, number }: Address, { format, id }: Marker, data: string): AnyRecord | undefined {
  try {
    const bytes = inflateRawSync(Buffer.from(data, "base64url"), { maxOutputLength: MAX_RECORD_BYTES });
    const contents = envelope.parse(JSON.parse(bytes.toString()));
    // The id outlives a rename of the repository.
    const isThisRepository = contents.repositoryId === repository.id || contents.repository === repository.name;
    const belongsHere = isThisRepository && contents.thread === number && contents.id === id;
    return belongsHere ? FORMATS[format]?.parse(contents.record) : undefined;
  } catch {
    return undefined; // A page of it is missing, or it is no record.
  }
}

export type Stored<T> = { id: string; format: number; record: T; notes: Note[] };

/** The records that can be believed: at the start of bodies that we wrote and nobody else edited. Oldest first. */
export function recordsIn(address: Address, notes: Note[]): Stored<AnyRecord>[] {
  const believed = notes.filter(({ ours, editedByOther }) => ours && !editedByOther);
  const marked = believed.flatMap((note) => {
    const found = markerOf(note.body);
    return found ? { note, ...found } : [];
  });
  const byId = groupBy(marked, ({ id }) => id);
  const firstPages = marked.filter(({ page, data }) => page === 1 && data !== "");
  return firstPages.flatMap((first) => {
    const later = (byId.get(first.id) ?? []).filter(({ page }) => page > 1).sort((a, b) => a.page - b.page);
    const pages = [first, ...later];
    const record = decodeRecord(address, first, pages.map(({ data }) => data).join(""));
    return record ? { id: first.id, format: first.format, record, notes: pages.map(({ note }) => note) } : [];
  });
}
