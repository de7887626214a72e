import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../src/common/digest.ts";

export type Finding = {
  severity: "blocker" | "concern" | "nit";
  path: string;
  line: number;
  title: string;
  text: string;
  fix: string;
  seats: string[];
  folded: string | null;
};

/** What one arm made of one case. An arm is one way of reviewing: a build of the council, or one reviewer. */
export type Review = { findings: Finding[]; calls: number; dollars: number };

/** Findings that say the same thing, by their keys, with the judge's grade and the labels that they describe. */
export type Defect = {
  findings: string[];
  why: string;
  real: boolean;
  worth: "must" | "should" | "noise";
  labels: number[];
};

/** Names a finding by its words, so that the name tells nothing of its arm. */
export const keyOf = ({ path, line, title, text, fix }: Finding): string => digest(path, line, title, text, fix);

export const isJudged = (finding: Finding, defects: Defect[]): boolean =>
  defects.some(({ findings }) => findings.includes(keyOf(finding)));

const load = (file: string) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);

function save(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}

/** The saved work of each stage: `reviews/ARM/CASE.json` and `judged/CASE.json`. */
export function openResults(folder: string) {
  const reviews = join(folder, "reviews");
  const reviewFile = (arm: string, id: string) => join(reviews, arm, `${id}.json`);
  const defectsFile = (id: string) => join(folder, "judged", `${id}.json`);
  return {
    listArms: (): string[] => (existsSync(reviews) ? readdirSync(reviews).sort() : []),
    loadReview: (arm: string, id: string): Review | undefined => load(reviewFile(arm, id)),
    saveReview: (arm: string, id: string, review: Review) => save(reviewFile(arm, id), review),
    loadDefects: (id: string): Defect[] => load(defectsFile(id)) ?? [],
    saveDefects: (id: string, defects: Defect[]) => save(defectsFile(id), defects),
  };
}

export type Results = ReturnType<typeof openResults>;
