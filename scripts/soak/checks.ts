import { inflateRawSync } from "node:zlib";
import { digest } from "../../src/common/digest.ts";
import { sum } from "../../src/common/lists.ts";
import { markerOf } from "../../src/state/records.ts";
import { gatesSettled, passedOnlyIfReviewed } from "./gate.ts";
import { TOPIC } from "./scene.ts";

/** With a tenth of calls failing, retries should carry nearly every run. An App that only fails visibly is no good. */
const MOST_FAILED = 0.2;
const SOLVERS = 3;

/** What readers see in a conversation in answer to one command. */
export function answersTo({ id, conversation }) {
  const reviews = (conversation.reviews ?? []).filter(({ state }) => state !== "PENDING");
  const posts = [...conversation.comments, ...reviews, ...(conversation.threads ?? []).flatMap((each) => each.posts)];
  return posts.flatMap((post) => {
    const marker = markerOf(post.body ?? "");
    const answers = marker?.page === 1 && (marker.id === id || marker.id.startsWith(`${id}-cancels-`));
    return answers ? { position: post.id, body: post.body, data: marker.data } : [];
  });
}

export function outcomeOf({ body, data }) {
  if (!data) return { end: body.includes("Council did not run") ? "failed" : "note" };
  const { type, end = type, mode } = JSON.parse(inflateRawSync(Buffer.from(data, "base64url")).toString()).record;
  return { end, mode };
}

const oneAnswerEach = ({ commands }) =>
  commands
    .filter(({ answers }) => answers.length !== 1)
    .map(({ id, answers }) => `${id} has ${answers.length} answers`);

function inOrder({ commands }) {
  const latest = new Map();
  return commands.flatMap(({ id, conversation, waits, answers: [answer] }) => {
    if (!waits || !answer) return [];
    const early = answer.position < latest.get(conversation);
    latest.set(conversation, answer.position);
    return early ? `${id} was answered before an earlier command` : [];
  });
}

const isSolver = (key: string) => key.includes("/blind/Solver ");

/** The solvers of a run all get the same request, so it is a repeat only once each of them has its answer. */
const allSolvedAt = (steps, job: string) =>
  steps.filter((step) => step.job === job && step.call !== null && isSolver(step.key))[SOLVERS - 1]?.at ?? Infinity;

/** No step is written twice, and no request is sent again while its answer is in a journal. */
function paidOnce({ steps, calls }) {
  const lastStepAt = new Map(steps.map(({ job, at }) => [job, at]));
  const requests = calls.map(({ body }) => digest(body));
  const written = new Set();
  return steps.flatMap(({ job, key, call, at }) => {
    if (written.has(job + key)) return `the step ${key} was done twice`;
    written.add(job + key);
    const since = isSolver(key) ? allSolvedAt(steps, job) : at;
    const isRepeat = ({ startedAt }, index) =>
      requests[index] === requests[call] && startedAt > since && startedAt <= lastStepAt.get(job);
    return call !== null && calls.some(isRepeat) ? `the call ${key} was paid twice` : [];
  });
}

function inBooks({ steps, calls, ledgerCents, heldCents }) {
  const journaled = sum(steps.map(({ cents }) => cents ?? 0));
  const billed = sum(calls.map(({ cents }) => cents));
  return [
    !steps.some(({ call }) => call !== null) && "no model call was journaled",
    ledgerCents < journaled - 0.01 && `the ledger has ${ledgerCents} cents, and the journals ${journaled}`,
    ledgerCents > billed + 0.01 && `the ledger has ${ledgerCents} cents, and the bill ${billed}`,
    heldCents > 0 && `${heldCents} cents are still held`,
  ];
}

function tidy({ commands, rowsLeft, logs, violations }) {
  const failed = commands.filter(({ answers: [answer] }) => answer && outcomeOf(answer).end === "failed").length;
  const drafts = commands.some(({ conversation }) => conversation.reviews?.some(({ state }) => state === "PENDING"));
  return [
    ...violations,
    failed > MOST_FAILED * commands.length && `${failed} commands failed`,
    drafts && "a draft review was left",
    rowsLeft > 0 && `${rowsLeft} requests and journal entries were left`,
    logs.some((line) => line.includes(TOPIC) || /randomUUID|ghs_|test-key/.test(line)) && "a log holds private text",
  ];
}

export const problemsIn = (evidence): string[] =>
  [oneAnswerEach, inOrder, paidOnce, inBooks, tidy, passedOnlyIfReviewed, gatesSettled]
    .flatMap((check) => check(evidence))
    .filter(Boolean);
