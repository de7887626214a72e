import { expect, test } from "vitest";
import { score } from "../../scripts/eval/score.ts";

test("a bug that is found twice counts once, and a finding on a clean change counts against precision", () => {
  const trials = [
    { bugs: 2, matches: [[0], [0], []], blockers: 1, threads: 3, cents: 4 },
    { bugs: 0, matches: [[]], blockers: 1, threads: 1, cents: 2 },
  ];
  expect(score(trials)).toEqual({ recall: [1, 2], precision: [2, 4], cleanBlocked: [1, 1], threads: 2, cents: 3 });
});
