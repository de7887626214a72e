import * as z from "zod";
import type { Dissent } from "../report/report.ts";
import { camps, type Stand, sameStance, withoutWinners } from "./stances.ts";

/** Where the result is not a count of the stances, only its author can say which of them it bears out. */
export const followsField = z
  .array(z.string())
  .describe(
    "Each stance that the result agrees with in substance, copied word for word, in every wording that was used. Empty if it agrees with none.",
  );

export const FOLLOWS_RULE =
  "Every stance is listed as a <dissent>, in round brackets, since only your result settles which ones are. Put those that it agrees with in `follows`, and say what became of each other <dissent>.";

/** A stance that all hold is taken to be followed, unless the chair says that none is. */
function winningStances(stands: Stand[], follows: string[] | undefined): string[] {
  const isUnanimous = camps(stands).length === 1;
  return isUnanimous && follows?.length !== 0 ? stands.map(({ stance }) => stance) : (follows ?? []);
}

/** The log, less the stances that the result agrees with. `follows` is missing when the chair failed. */
export function dissentFromResult(log: Dissent[], stands: Stand[], follows: string[] | undefined): Dissent[] {
  return winningStances(stands, follows).reduce((left, stance) => withoutWinners(left, stands, stance), log);
}

export const mostSayRethink = (stances: string[]): boolean =>
  stances.filter((stance) => sameStance(stance, "rethink")).length > stances.length / 2;
