import pLimit from "p-limit";
import { awaitAll } from "../common/await-all.ts";
import { Failure } from "../common/failure.ts";
import type { Meeting, Seat } from "../meeting/types.ts";
import type { Packet } from "../packet/packet.ts";
import type { Part } from "../packet/parts.ts";

const PARTS_AT_ONCE = 8;
/** Money for this many rounds on the overview is kept for the mode itself, but never more than half. */
const ROUNDS_KEPT = 8;

/** How many of these costs fit, taken in order. */
function countAffordable(costs: number[], cents: number): number {
  let total = 0;
  for (const [index, cost] of costs.entries()) {
    total += cost;
    if (total > cents) return index;
  }
  return costs.length;
}

/** Reads parts in order for as long as the money lasts. Estimates are high, so what is left is counted again after each wave. */
export async function readWithinBudget<T>(
  meeting: Meeting,
  { parts, overview }: Packet,
  seats: Seat[],
  read: (part: Part, index: number) => Promise<T[]>,
): Promise<T[]> {
  const costs = parts.map(({ text }) => meeting.estimate(seats, overview + text));
  const kept = Math.min((await meeting.spare("budget")) / 2, ROUNDS_KEPT * meeting.estimate(seats, overview));
  const limit = pLimit(PARTS_AT_ONCE);
  const taken: T[] = [];
  let done = 0;
  while (done < parts.length) {
    const spare = await meeting.spare(`budget after ${done} parts`);
    const wave = parts.slice(done, done + countAffordable(costs.slice(done), spare - kept));
    if (wave.length === 0) break;
    const notes = await awaitAll(wave.map((part, index) => limit(read, part, done + index)));
    taken.push(...notes.flat());
    done += wave.length;
  }
  if (done > 0) return taken;
  throw new Failure(
    "The budget does not cover even one part of this change.",
    "Raise `budget` in `.github/council.yml`. An App's operator may have set a lower one.",
  );
}
