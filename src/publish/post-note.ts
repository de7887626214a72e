import type { Block } from "../report/blocks.ts";
import { render } from "../report/markdown.ts";
import { encodeRecord } from "../state/records.ts";
import type { AnyRecord } from "../state/schema.ts";
import { paginate } from "./pages.ts";
import type { Writer } from "./writer.ts";

/** One id is posted once in a conversation, however often it comes up. `under` is a review comment to reply to. */
export type NewNote = { id: string; blocks: Block[]; under?: number | undefined; record?: AnyRecord };

/** A short answer that is no verdict. Gives its URL. */
export async function postNote(writer: Writer, { id, blocks, under, record }: NewNote): Promise<string> {
  const data = record ? encodeRecord(writer.conversation, id, record) : "";
  const { opening, pages } = paginate(id, data, render(blocks));
  const posted = await writer.comment(opening, under);
  for (const page of pages.slice(1)) await writer.comment(page, under);
  return posted.url;
}
