import { groupBy } from "../common/lists.ts";
import type { Dissent, Stand } from "../report/report.ts";

export const CHANGE_STANCES = ["ship", "fix first", "rethink"] as const;

export type { Stand };

/** Dissent, before the chair has said what became of it. */
export type Objection = Omit<Dissent, "fate" | "why">;

/** Signs and digits stay, since `-1` is not `1` and `C++` is not `C`. */
const plain = (stance: string): string => stance.toLowerCase().replace(/[\s"'`*]+|[.!。]+$/g, "");

export const sameStance = (a: string, b: string): boolean => plain(a) === plain(b);

/** The seats behind each stance, the largest camp first. */
export const camps = (stands: Stand[]): Stand[][] =>
  [...groupBy(stands, ({ stance }) => plain(stance)).values()].sort((a, b) => b.length - a.length);

export function tally(stands: Stand[]): string {
  const counted = camps(stands).map(
    (camp) => `${camp.length} ${camp.length === 1 ? "says" : "say"} ${camp[0]?.stance.replace(/\.$/, "")}`,
  );
  return counted.join(counted.some((each) => each.includes(",")) ? "; " : ", ");
}

export const objectionOf = ({ seat, stance, position }: Stand): Objection => ({
  seat,
  words: position ? `(${stance}) ${position}` : stance,
});

/** The stance of the largest camp. A tie has none. */
export function leadingStance(stands: Stand[]): string | undefined {
  const [largest, next] = camps(stands);
  return next?.length === largest?.length ? undefined : largest?.[0]?.stance;
}

/** Dissent is what disagrees with the outcome, however many hold it. With no outcome, that is every stance. */
const dissenters = (stands: Stand[], outcome: string | undefined): Stand[] =>
  stands.filter(({ stance }) => outcome === undefined || !sameStance(stance, outcome));

/** For a chair who has yet to settle the outcome: in a split, any stance may turn out to be the dissent. */
export const contested = (stands: Stand[]): Objection[] => (camps(stands).length > 1 ? stands.map(objectionOf) : []);

/** The chair's dissent log, less the `contested` stances that the outcome bore out. */
export function withoutWinners(log: Dissent[], stands: Stand[], outcome: string | undefined): Dissent[] {
  const losers = dissenters(stands, outcome);
  const winners = stands.filter((stand) => !losers.includes(stand)).map(objectionOf);
  return log.filter((entry) => !winners.some(({ seat, words }) => seat === entry.seat && words === entry.words));
}
