import { createHash } from "node:crypto";

/** A stream of choices that depends only on its seed and its name. */
export function randomFor(seed: number, name: string) {
  let drawn = 0;
  const fraction = () => createHash("sha256").update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return { fraction, pick: <T>(items: T[]) => items[Math.floor(fraction() * items.length)] };
}
