import { describe, expect, test } from "vitest";
import { dismissalsFor } from "../../src/findings/dismissals.ts";
import { applyRulings } from "../../src/findings/rulings.ts";
import { threadOf } from "../../src/report/findings.ts";
import { toText } from "../../src/report/markdown.ts";
import { verdict } from "../../src/report/verdict.ts";
import { tally } from "../../src/rounds/stances.ts";

const DECISION = {
  id: "decision-12",
  kind: "decision",
  title: "The queue retries",
  text: "Clients never retry.",
  url: "https://github.com/acme/shop/issues/12",
  dissent: ["Operator: a redelivery takes a minute."],
  reopen: ["Checkout waits for over 5 s."],
};
const DISMISSAL = {
  id: "dismissal-1",
  kind: "dismissal",
  title: "Retries do not wait",
  text: "The gateway throttles for us.",
  url: "https://github.com/acme/shop/issues/9#issuecomment-1",
  path: "src/charge.ts",
};

const claim = (more = {}) => ({
  label: "F1",
  seat: "Skeptic",
  severity: "concern",
  path: "src/charge.ts",
  line: 4,
  side: "RIGHT",
  quote: "retry();",
  title: "Retries do not wait",
  text: "Three attempts go out at once.",
  fix: "",
  replacement: "",
  blind: true,
  replies: [],
  anchor: { side: "RIGHT", from: 4, to: 4, inDiff: true, lines: "retry();", around: "" },
  ...more,
});

function ruled(claimed, more) {
  const blank = { reason: "", same_as: "", fix_from: "", adds: "", unseen: "" };
  const ruling = { ...blank, id: "F1", ruling: "keep", severity: "concern", worth: "must", ...more };
  const context = { chair: "Chair", commit: "c", voices: 3, panel: [], earlier: new Map(), takenIds: [] };
  return applyRulings([claim(claimed)], [ruling], { ...context, precedents: [DECISION, DISMISSAL] }).findings[0];
}

function bodyOf({ seats = [], ...more }) {
  const minutes = { seats, said: [], gaps: [], readings: [], cents: 0, calls: 0 };
  return toText(verdict({ title: "Council", minutes, findings: [], earlier: [], seconds: 1, ...more }).body);
}

describe("precedents", () => {
  test("a finding against a decision stays unfolded, and its thread links and quotes the decision", () => {
    const finding = ruled({ decision: "decision-12" }, { worth: "skip" });
    expect(finding.folded).toBeUndefined();
    expect(threadOf(finding)[0]).toMatch(
      /\[The queue retries\]\(.*issues\/12\).*\s+> Clients never retry\.\s+.*takes a minute\.\s+.*over 5 s\./,
    );
  });

  test("an id that is no decision attaches nothing", () => {
    expect(ruled({ decision: "dismissal-1" }, {}).precedent).toBeUndefined();
  });

  test.each([
    ["concern", "concern", "dismissal-1", "dismissed before"],
    ["concern", "concern", "dismissal-2", undefined],
    ["concern", "blocker", "dismissal-1", undefined],
    ["blocker", "concern", "dismissal-1", undefined],
  ])("a %s, graded a %s and matched to %s, has the fold %s", (claimed, severity, same_as, fold) => {
    const finding = ruled({ severity: claimed }, { ruling: "dismissed before", severity, same_as });
    expect(finding.folded).toBe(fold);
    expect(bodyOf({ findings: [finding] }).includes(DISMISSAL.url)).toBe(!!fold);
  });

  test("the chair gets a few dismissals, the closest first, and none that is unrelated", () => {
    const sameFile = Array.from({ length: 50 }, (_, index) => ({ ...DISMISSAL, id: `d${index}`, title: "A typo" }));
    const unrelated = { ...DISMISSAL, path: "docs/a.md", title: "A typo" };
    const shown = dismissalsFor([claim()], [...sameFile, DISMISSAL]);
    expect([shown.length, shown[0]]).toEqual([6, DISMISSAL]);
    expect(dismissalsFor([claim()], [unrelated, DECISION])).toEqual([]);
  });
});

test("the verdict says what memory it had, where it masked, and whose settings applied", () => {
  const read = { commit: "abcdef12", read: 1, unread: [], leftOut: [] };
  const body = bodyOf({
    memory: { used: [DECISION], incomplete: "over 1,000 comments" },
    coverage: { ...read, masked: [{ path: ".env", lines: [2, 5] }], changedSettings: ["REVIEW.md"] },
  });
  expect(body).toContain("memory was incomplete:** over 1,000 comments");
  expect(body).toContain(`\`decision-12\` [The queue retries](${DECISION.url})`);
  expect(body).toContain("`.env`: lines 2, 5");
  expect(body).toContain("edits `REVIEW.md`. The default branch's settings applied.");
});

test.each([
  [["Claude", "Claude", "Claude"], "One model family in 3 roles"],
  [["Claude", "GPT", "Claude"], "2 model families in 3 roles"],
  [["Claude", "GPT", "Qwen"], "Each voice is from another model family"],
  [["Claude", undefined, undefined], "may be of one family"],
  [["Claude", "GPT", undefined], "At least 2 model families"],
])("seats of the families %j are described as %j", (families, words) => {
  const seats = families.map((family, n) => ({ name: `S${n}`, model: `m${n}`, family, votes: true, heard: true }));
  expect(bodyOf({ seats })).toContain(words);
});

test("a tally stays readable when a stance has a comma", () => {
  const stands = ["Cap, then log", "Cap, then log", "Wait"].map((stance) => ({ seat: "", stance, position: "" }));
  expect(tally(stands)).toBe("2 say Cap, then log; 1 says Wait");
});
