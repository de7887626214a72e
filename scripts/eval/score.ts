import { sum, unique } from "../../src/common/lists.ts";
import { type Defect, type Finding, keyOf, type Review } from "./results.ts";

/** One arm's review of one case, the defects among every arm's findings there, and how many labels the case has. */
export type Trial = { review: Review; defects: Defect[]; labels: number };

/** Recall, noise and F1 all count these findings, and no others. */
const counts = ({ severity, folded }: Finding): boolean => severity !== "nit" && !folded;

const isMust = ({ real, worth }: Defect): boolean => real && worth === "must";
const isNoise = ({ real, worth }: Defect): boolean => !real || worth === "noise";

function tally({ review, defects, labels }: Trial) {
  const counted = review.findings.filter(counts);
  const defectsOfEach = counted.map((finding) => defects.filter(({ findings }) => findings.includes(keyOf(finding))));
  const found = unique(defectsOfEach.flat());
  const labelsFound = unique(found.flatMap((defect) => defect.labels)).length;
  const matching = defectsOfEach.filter((own) => own.some((defect) => defect.labels.length > 0)).length;
  return {
    findings: counted.length,
    blockers: counted.filter(({ severity }) => severity === "blocker").length,
    noise: defectsOfEach.filter((own) => own.every(isNoise)).length,
    mustFound: found.filter(isMust).length,
    must: defects.filter(isMust).length,
    labelsFound,
    labels,
    // A second finding on the same label earns nothing.
    hits: Math.min(matching, labelsFound),
  };
}

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function score(trials: Trial[]) {
  const tallies = trials.map(tally);
  const total = (key: keyof ReturnType<typeof tally>): number => sum(tallies.map((each) => each[key]));
  const precision = total("hits") / total("findings");
  const recall = total("labelsFound") / total("labels");
  return {
    findings: total("findings"),
    blockers: total("blockers"),
    noise: total("noise"),
    mustFix: [total("mustFound"), total("must")],
    labels: [total("labelsFound"), total("labels")],
    f1: total("hits") > 0 ? (2 * precision * recall) / (precision + recall) : 0,
    medianCalls: median(trials.map(({ review }) => review.calls)),
    meanDollars: sum(trials.map(({ review }) => review.dollars)) / trials.length,
  };
}
