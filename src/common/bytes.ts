import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text, decoded as a browser would, or nothing if the file is binary. */
export function textOf(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes, "utf-8");
  return text.includes("\0") ? undefined : text;
}

export function requireText(bytes: Uint8Array): string {
  const text = textOf(bytes);
  if (text === undefined) throw new Error("The file is binary.");
  return text;
}

/** Stops reading once it has more than `enough`. */
export async function bytesUpTo(stream: AsyncIterable<Uint8Array>, enough: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > enough) break;
  }
  return Buffer.concat(chunks);
}
