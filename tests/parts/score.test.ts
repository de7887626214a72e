import { expect, test } from "vitest";
import { keyOf } from "../../scripts/eval/results.ts";
import { score } from "../../scripts/eval/score.ts";

const finding = (title, more = {}) => ({ severity: "concern", path: "a.js", line: 1, title, folded: null, ...more });
const defect = (titles, worth, more = {}) => {
  return { findings: titles.map((title) => keyOf(finding(title))), real: true, worth, labels: [], ...more };
};
const trial = (findings, defects, labels = 0, calls = 1) => ({
  review: { findings, calls, dollars: calls / 10 },
  defects,
  labels,
});

test("nits and folded findings count toward neither recall, noise nor F1", () => {
  const findings = [
    finding("crash"),
    finding("leak", { folded: "one seat" }),
    finding("race", { severity: "nit" }),
    finding("taste", { folded: "one seat" }),
  ];
  const defects = [
    defect(["crash"], "must", { labels: [0] }),
    defect(["leak"], "must", { labels: [1] }),
    defect(["race"], "must", { labels: [2] }),
    defect(["taste"], "noise"),
  ];
  const scored = score([trial(findings, defects, 3)]);
  expect(scored).toMatchObject({ findings: 1, mustFix: [1, 3], noise: 0, labels: [1, 3], f1: 0.5 });
});

test("a defect reported twice is found once, and one that only another arm found is missed", () => {
  const defects = [defect(["crash", "crash again"], "must", { labels: [0] }), defect(["another arm's"], "must")];
  const scored = score([trial([finding("crash"), finding("crash again")], defects, 1)]);
  expect(scored).toMatchObject({ mustFix: [1, 2], labels: [1, 1], f1: 2 / 3 });
});

test("a false finding is noise whatever its worth, and one that also names a real defect is not", () => {
  const defects = [defect(["false"], "must", { real: false }), defect(["two"], "noise"), defect(["two"], "should")];
  const scored = score([trial([finding("false"), finding("two")], defects)]);
  expect(scored).toMatchObject({ noise: 1, mustFix: [0, 0], f1: 0 });
});

test("calls are a median and cost is a mean", () => {
  const scored = score([4, 30, 5, 11].map((calls) => trial([], [], 0, calls)));
  expect(scored).toMatchObject({ medianCalls: 8, meanDollars: 1.25 });
});
