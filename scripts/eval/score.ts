import { sum } from "../../src/common/lists.ts";

/** One arm's result on one case. `matches` has, for each blocker or concern, the labelled bugs that it describes. */
export type Trial = { bugs: number; matches: number[][]; blockers: number; threads: number; cents: number };

export const bugsFound = ({ matches }: Trial): number => new Set(matches.flat()).size;

export function score(trials: Trial[]) {
  const clean = trials.filter(({ bugs }) => bugs === 0);
  const findings = trials.flatMap(({ matches }) => matches);
  return {
    recall: [sum(trials.map(bugsFound)), sum(trials.map(({ bugs }) => bugs))],
    precision: [findings.filter((bugs) => bugs.length > 0).length, findings.length],
    cleanBlocked: [clean.filter(({ blockers }) => blockers > 0).length, clean.length],
    threads: sum(trials.map(({ threads }) => threads)) / trials.length,
    cents: sum(trials.map(({ cents }) => cents)) / trials.length,
  };
}
