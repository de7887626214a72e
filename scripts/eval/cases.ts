import { readFileSync } from "node:fs";

/** A defect that the change is known to have. */
export type Label = { path: string; what: string };

type Labelled = { id: string; set: "tune" | "report" | "clean"; title: string; labels: Label[] };

/** A real pull request on GitHub, as it stood at `head`. */
export type PullCase = Labelled & {
  repository: string;
  number: number;
  base: string;
  head: string;
  /** The commit whose message holds its description. Without one, its own commit messages stand in. */
  describedIn?: string;
};

/** What changed under `paths` between two versions of an npm package. It has no known defect. */
export type PackageCase = Labelled & { package: string; from: string; to: string; paths: string[] };

export type Case = PullCase | PackageCase;

const CASES: Case[] = JSON.parse(readFileSync(new URL("./cases.json", import.meta.url), "utf8")).cases;

/** Each name is a set, or the id of one case. */
export function casesNamed(names: string[]): Case[] {
  const unknown = names.find((name) => !CASES.some(({ id, set }) => name === id || name === set));
  if (unknown) throw new Error(`There is no set or case called ${unknown}. See scripts/eval/cases.json.`);
  return CASES.filter(({ id, set }) => names.includes(id) || names.includes(set));
}
