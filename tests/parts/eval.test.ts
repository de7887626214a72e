import { basename, dirname } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { BASE, inCheckout } from "../../scripts/eval/checkout.ts";
import { judge } from "../../scripts/eval/judge.ts";
import { keyOf } from "../../scripts/eval/results.ts";
import { reviewAlone } from "../../scripts/eval/reviewer.ts";
import { git } from "../../src/git/git.ts";
import { DEFAULT_MODELS } from "../../src/model/catalog.ts";
import { startModel } from "../stand-ins/model/index.ts";
import { makeCheckout } from "../support/checkout.ts";

const clone = makeCheckout({ "sum.js": "const total = a + b;\n" });
clone.git("checkout", "-b", "pull");
clone.commit({ "sum.js": "const total = a - b;\n" }, "Change the sign");
clone.git("checkout", "main");
clone.commit({ "later.js": "const later = true;\n" });
const pull = { repository: basename(clone.cwd), base: "main", head: "pull", title: "Tidy the sum" };
for (const end of ["base", "head"]) pull[end] = clone.git("rev-parse", pull[end]).trim();
const inCase = (work) => inCheckout(pull, dirname(clone.cwd), work);

const model = await startModel();
vi.stubEnv("ANTHROPIC_API_KEY", "key");
vi.stubEnv("ANTHROPIC_BASE_URL", model.url);
afterAll(async () => {
  vi.unstubAllEnvs();
  clone.remove();
  await model.close();
});

test("a case's change holds neither the config nor what its base gained later", async () => {
  await inCase(async (cwd) => {
    expect(await git(cwd, "diff", "--name-only", `${BASE}...HEAD`)).toBe("sum.js");
    expect(await git(cwd, "status", "--porcelain")).toBe("");
    expect(await git(cwd, "show", `${BASE}:.github/council.yml`)).toContain("call_timeout_seconds");
  });
});

test("the one reviewer is a single deep call that sees the title, and a quote that is nowhere is folded", async () => {
  const raised = { path: "sum.js", line: 1, side: "new", severity: "concern", problem: "It subtracts." };
  const blank = { there_before: false, decision: "", fix: "", replacement: "" };
  const findings = [
    { ...raised, ...blank, title: "Wrong sign", quote: "const total = a - b;" },
    { ...raised, ...blank, title: "Made up", quote: "launch(rockets);" },
  ];
  model.answer = () => ({ input: { findings } });
  const review = await inCase(reviewAlone);

  const folds = Object.fromEntries(review.findings.map(({ title, folded }) => [title, folded]));
  expect(folds).toEqual({ "Wrong sign": null, "Made up": "quote not found" });
  expect(review.calls).toBe(1);
  expect(model.calls.at(-1)).toMatchObject({ seat: "Reviewer", model: DEFAULT_MODELS.deep });
  expect(model.calls.at(-1).text).toContain("Tidy the sum\n\nChange the sign");
});

test("the judge is not told whose a finding is, and is asked again when it skips one", async () => {
  const shared = { severity: "blocker", path: "sum.js", line: 1, text: "", fix: "", seats: ["Skeptic"] };
  const findings = ["Wrong sign", "Subtracts"].map((title) => ({ ...shared, title, folded: "one seat" }));
  const answers = [[0], [0, 1]];
  const grade = { why: "It does.", real: true, worth: "must", labels: [0] };
  model.answer = () => ({ input: { defects: [{ ...grade, findings: answers.shift() }] } });
  const defects = await inCase((cwd) => judge(cwd, [{ path: "sum.js", what: "The sign is wrong." }], findings));

  expect(defects).toEqual([{ ...grade, findings: findings.map(keyOf).sort() }]);
  expect(model.calls.at(-1).prompt).toContain("Subtracts");
  expect(model.calls.at(-1).prompt).not.toMatch(/Skeptic|blocker|one seat/);
});
