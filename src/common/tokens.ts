import { clip } from "./text.ts";

const BYTES_PER_TOKEN = 2.5;

/** A high estimate. Counting bytes keeps it high for scripts with about one token to a character. */
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

export function clipToTokens(text: string, maxTokens: number): string {
  const room = new Uint8Array(Math.max(0, Math.floor(maxTokens * BYTES_PER_TOKEN)));
  return clip(text, new TextEncoder().encodeInto(text, room).read);
}
