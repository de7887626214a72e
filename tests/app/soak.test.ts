import { beforeAll, expect, test } from "vitest";
import { problemsIn } from "../../scripts/soak/checks.ts";
import { soak } from "../../scripts/soak/run.ts";

let evidence: Awaited<ReturnType<typeof soak>>;
beforeAll(async () => {
  evidence = await soak({
    seed: 1,
    events: 40,
    conversations: 10,
    installations: 2,
    workers: 1,
    kills: 2,
    timeoutMs: 150_000,
  });
}, 180_000);

test("through kills and failing calls, each command is answered once and no journaled call is paid twice", () => {
  const pushes = evidence.gateLog.heads.filter(({ line }) => line.includes("pushed"));
  expect(evidence.commands.length + pushes.length).toBe(40);
  expect(evidence.resumes.length).toBeGreaterThan(0);
  expect(problemsIn(evidence)).toEqual([]);
});

const withAnswers = (change) => ({
  commands: evidence.commands.map((command) => ({ ...command, answers: change(command.answers) })),
});

function paidAgain() {
  const { call, at } = evidence.steps.find((step) => step.call !== null && !step.key.includes("Solver"));
  return { calls: [...evidence.calls, { ...evidence.calls[call], startedAt: at + 0.5 }] };
}

function unseenPush() {
  const { heads } = evidence.gateLog;
  const pull = { ...heads[0].pull, head: "a head with no status" };
  return { gateLog: { ...evidence.gateLog, heads: [...heads, { ...heads[0], pull }] } };
}

test.each([
  ["has 0 answers", () => withAnswers(() => [])],
  ["has 2 answers", () => withAnswers((answers) => [...answers, ...answers])],
  ["before an earlier command", () => ({ commands: evidence.commands.toReversed() })],
  ["was done twice", () => ({ steps: [...evidence.steps, evidence.steps[0]] })],
  ["was paid twice", paidAgain],
  ["the ledger has 0 cents", () => ({ ledgerCents: 0 })],
  ["passed unread", () => ({ calls: evidence.calls.map((call) => ({ ...call, seat: "Reviewer" })) })],
  ["left waiting for its status", unseenPush],
  ["were left", () => ({ rowsLeft: 1 })],
])("the checks notice: %s", (words, spoil) => {
  expect(problemsIn({ ...evidence, ...spoil() }).join("\n")).toContain(words);
});
