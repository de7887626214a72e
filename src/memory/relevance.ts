import { sum } from "../common/lists.ts";
import { termsOf } from "../common/words.ts";
import type { Remembered } from "./remembered.ts";

/** The dissent often names the very option that a later change brings in. */
const WEIGHTS = { dissent: 0.5, text: 1, title: 2 };
const PATH_SCORE = 10;
const PATH_LIKE = /[\w.-]{1,100}(?:\/[\w.-]{0,100}){0,20}/g;

/** What a run is about: the files that change, and its title, description and changed lines as one text. */
export type Work = { paths: string[]; words: string };

function weightedTerms({ kind, title, text, dissent = [] }: Remembered): Map<string, number> {
  const weigh = (words: string, weight: number): [string, number][] =>
    [...termsOf(words)].map((term) => [term, weight]);
  return new Map([
    ...weigh(dissent.join("\n"), WEIGHTS.dissent),
    ...weigh(text, WEIGHTS.text),
    // A rule's title is only its opening.
    ...weigh(kind === "rule" ? "" : title, WEIGHTS.title),
  ]);
}

/** Every way to name these files: `src/pay/card.ts`, `card.ts`, `src/pay` and `src/pay/`. */
function namesOf(paths: string[]): Set<string> {
  const names = paths.flatMap((path) => {
    const parts = path.split("/");
    const folders = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("/"));
    const nested = folders.filter((folder) => folder.includes("/"));
    const file = parts.slice(-1).filter((name) => name.includes("."));
    return [path, ...file, ...nested, ...folders.map((folder) => `${folder}/`)];
  });
  return new Set(names);
}

const pathsIn = (text: string): string[] => (text.match(PATH_LIKE) ?? []).map((word) => word.replace(/\.$/, ""));

/** How much each bears on the work. A shared word counts for less the more of them have it. */
export function scoresOf(all: Remembered[], { paths, words }: Work): Map<Remembered, number> {
  const wanted = termsOf([...paths, words].join("\n"));
  const names = namesOf(paths);
  const shared = all.map((each) => [...weightedTerms(each)].filter(([term]) => wanted.has(term)));
  const holders = new Map<string, number>();
  for (const [term] of shared.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string): number =>
    Math.log(1 + all.length / (holders.get(term) ?? 1)) / Math.log(1 + all.length);

  return new Map(
    all.map((each, index) => {
      const byWords = sum((shared[index] ?? []).map(([term, weight]) => weight * rarity(term)));
      const namesFile = pathsIn(each.text).some((name) => names.has(name));
      return [each, byWords + (namesFile ? PATH_SCORE : 0)];
    }),
  );
}
