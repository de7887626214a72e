import { groupBy } from "../common/lists.ts";
import type { Objection } from "./synthesise.ts";

export const CHANGE_STANCES = ["ship", "fix first", "rethink"] as const;

export type Stand = { seat: string; stance: string; position: string };

/** Signs and digits stay, since `-1` is not `1` and `C++` is not `C`. */
const plain = (stance: string): string => stance.toLowerCase().replace(/[\s"'`*]+|[.!。]+$/g, "");

export const sameStance = (a: string, b: string): boolean => plain(a) === plain(b);

/** The seats behind each stance, the largest camp first. */
export const camps = (stands: Stand[]): Stand[][] =>
  [...groupBy(stands, ({ stance }) => plain(stance)).values()].sort((a, b) => b.length - a.length);

export const tally = (stands: Stand[]): string =>
  camps(stands)
    .map((camp) => `${camp.length} ${camp.length === 1 ? "says" : "say"} ${camp[0]?.stance.replace(/\.$/, "")}`)
    .join(", ");

export const objectionOf = ({ seat, stance, position }: Stand): Objection => ({
  seat,
  words: position ? `(${stance}) ${position}` : stance,
});

/** Every stance outside the largest camp. In a tie, that is all of them. */
export function minority(stands: Stand[]): Objection[] {
  const [largest, ...others] = camps(stands);
  return (others[0]?.length === largest?.length ? stands : others.flat()).map(objectionOf);
}
