import { paragraphs, tagged } from "../../common/tagged.ts";
import { clip } from "../../common/text.ts";
import type { Voice } from "../../meeting/types.ts";
import type { Source } from "../../packet/source.ts";
import type { ChangeRead } from "../../rounds/read-in-parts.ts";

const MAX_CHARS = 24_000;

/** Each lookup once. The shortest come first, so that what they leave of their share goes to the long ones. */
function lookupsOf(voices: Voice<unknown>[]): string[] {
  const byCall = new Map(voices.flatMap(({ lookups }) => lookups).map(({ call, result }) => [call, result]));
  const shortestFirst = [...byCall].sort(([, a], [, b]) => a.length - b.length);
  const elements: string[] = [];
  let left = MAX_CHARS;
  for (const [index, [call, result]] of shortestFirst.entries()) {
    const shown = clip(result, Math.floor(left / (shortestFirst.length - index)));
    left = Math.max(0, left - shown.length);
    elements.push(tagged("lookup", shown, { call: clip(call, 200) }));
  }
  return elements;
}

/** Code beyond the change that the chair would otherwise spend a turn to look up. */
export async function gatherEvidence(read: ChangeRead, source: Source, voices: Voice<unknown>[]): Promise<string> {
  // The seats do not wait for the repository to download, so the chair may get what they could not.
  const related = read.related ? "" : await read.room.step("related", source.related);
  return paragraphs(related, ...lookupsOf(voices));
}
