import { getOrCreate } from "../common/get-or-create.ts";
import { Latch } from "./latch.ts";
import type { Room } from "./types.ts";

const CACHE_LIFE_MS = 270_000;
const MAX_HOLD_MS = 10_000;

type Entry = { written: Latch; usedAt: number };

/** Calls that start together all pay to write the cache, so the first goes alone until its response begins. */
export class CacheWriters {
  #entries = new WeakMap<Room, Map<string, Entry>>();

  /** The first call of a model in a room is the writer, and opens the latch. The others can wait on it. */
  enter(room: Room, model: string, maxHoldMs = MAX_HOLD_MS): { isWriter: boolean; written: Latch } {
    const entries = getOrCreate(this.#entries, room, () => new Map<string, Entry>());
    const entry = entries.get(model);
    const now = Date.now();
    const isWriter = !entry || now - entry.usedAt >= CACHE_LIFE_MS;
    const written = isWriter ? new Latch() : entry.written;
    entries.set(model, { written, usedAt: now });
    if (isWriter) setTimeout(written.open, Math.min(maxHoldMs, MAX_HOLD_MS)).unref();
    return { isWriter, written };
  }
}
