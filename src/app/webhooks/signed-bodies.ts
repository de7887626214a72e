import { createHash, createHmac, timingSafeEqual } from "node:crypto";

/** GitHub sends nothing larger. */
const MAX_BODY_BYTES = 25 * 2 ** 20;
const MAX_HELD_BYTES = 32 * 2 ** 20;
/** What it costs to hold a chunk, however short it is. */
const CHUNK_OVERHEAD_BYTES = 256;

type Held = { chunks: Buffer[]; bytes: number };

export type Body = { text: string } | { refused: "too large" | "unsigned" | "no room" };

const hash = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Compares in a time that tells nothing of the secret. */
export const matchesSecret = (given: string, secret: string): boolean => timingSafeEqual(hash(given), hash(secret));

/**
 * Reads webhook bodies in bounded memory. A signature can be checked only at a body's end, and until then anyone can
 * make us hold it. So all bodies share one allowance, and past it the largest is let go: GitHub's are mostly small.
 */
export class SignedBodies {
  #secret: string;
  #held = new Set<Held>();
  #heldBytes = 0;

  constructor(secret: string) {
    this.#secret = secret;
  }

  async read(stream: AsyncIterable<Buffer>, signature: string): Promise<Body> {
    const hmac = createHmac("sha256", this.#secret);
    const body: Held = { chunks: [], bytes: 0 };
    let size = 0;
    this.#held.add(body);
    try {
      // It is read to its end in any case, or the sender would not get the answer.
      for await (const chunk of stream) {
        size += chunk.length;
        hmac.update(chunk);
        if (size > MAX_BODY_BYTES) this.#letGo(body);
        this.#hold(body, chunk);
      }
      if (size > MAX_BODY_BYTES) return { refused: "too large" };
      if (!matchesSecret(signature, `sha256=${hmac.digest("hex")}`)) return { refused: "unsigned" };
      return this.#held.has(body) ? { text: Buffer.concat(body.chunks).toString() } : { refused: "no room" };
    } finally {
      this.#letGo(body);
    }
  }

  #hold(body: Held, chunk: Buffer): void {
    if (!this.#held.has(body)) return;
    const bytes = chunk.length + CHUNK_OVERHEAD_BYTES;
    body.chunks.push(chunk);
    body.bytes += bytes;
    this.#heldBytes += bytes;
    if (this.#heldBytes <= MAX_HELD_BYTES) return;
    const largest = [...this.#held].reduce((one, other) => (other.bytes > one.bytes ? other : one));
    this.#letGo(largest);
  }

  #letGo(body: Held): void {
    this.#held.delete(body);
    this.#heldBytes -= body.bytes;
    body.chunks = [];
    body.bytes = 0;
  }
}
