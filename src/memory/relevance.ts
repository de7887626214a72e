import { sum } from "../common/lists.ts";
import { termsOf } from "../common/words.ts";
import type { Remembered } from "./remembered.ts";

/** The options and the dissent often describe the very thing that a later change brings in. */
const WEIGHTS = { alternatives: 0.5, text: 1, titleOrName: 2 };
/** Code in backticks, or a word with a capital in mid-sentence, such as Redis. */
const NAME = /`[^`\n]{1,80}`|(?<=[\p{Ll},;] )\p{Lu}[\p{L}\d]+/gu;
const PATH_SCORE = 10;
const PATH_LIKE = /[\w.-]{1,100}(?:\/[\w.-]{0,100}){0,20}/g;

/** What a run is about: the files that change, and its title, description and changed lines as one text. */
export type Work = { paths: string[]; words: string };

/** A word in several places takes the greatest of their weights, which comes last. */
function weightedTerms({ kind, title, text, options = "", dissent = [] }: Remembered): Map<string, number> {
  const weigh = (texts: string[], weight: number): [string, number][] =>
    [...termsOf(texts.join("\n"))].map((term) => [term, weight]);
  const names = `${text}\n${options}`.match(NAME) ?? [];
  // A rule's title is only its text again.
  const titles = kind === "rule" ? [] : [title];
  return new Map([
    ...weigh([options, ...dissent], WEIGHTS.alternatives),
    ...weigh([text], WEIGHTS.text),
    ...weigh([...titles, ...names], WEIGHTS.titleOrName),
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

const pathsNamedIn = (text: string): string[] => (text.match(PATH_LIKE) ?? []).map((word) => word.replace(/\.$/, ""));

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
      const namesFile = pathsNamedIn(each.text).some((name) => names.has(name));
      return [each, byWords + (namesFile ? PATH_SCORE : 0)];
    }),
  );
}
