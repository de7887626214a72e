import { paragraphs, tagged } from "../../common/tagged.ts";
import { clip } from "../../common/text.ts";
import type { Voice } from "../../meeting/types.ts";

const MAX_CHARS = 24_000;

/** What the seats looked up, each once, which the chair would otherwise spend a turn on. */
export function lookupsOf(voices: Voice<unknown>[]): string {
  const byCall = new Map(voices.flatMap(({ lookups }) => lookups).map(({ call, result }) => [call, result]));
  // What the short ones leave of their share goes to the long ones.
  const shortestFirst = [...byCall].sort(([, a], [, b]) => a.length - b.length);
  const elements: string[] = [];
  let left = MAX_CHARS;
  for (const [index, [call, result]] of shortestFirst.entries()) {
    const shown = clip(result, Math.floor(left / (shortestFirst.length - index)));
    left = Math.max(0, left - shown.length);
    elements.push(tagged("lookup", shown, { call: clip(call, 200) }));
  }
  return paragraphs(...elements);
}
