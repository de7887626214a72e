import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { startModel } from "../../tests/stand-ins/model/index.ts";
import { plausible } from "../../tests/support/plausible.ts";
import { AFTER, BEFORE } from "../../tests/support/shop.ts";
import { dismissFinding, GATED, GateLog } from "./gate.ts";
import { randomFor } from "./random.ts";

/** GitHub's minute lasts 3 s, and its hour 3 minutes. */
export const TIME_SCALE = 0.05;
const FAILING = 0.1;

const GITHUB_FAULTS = [{ status: 500 }, { drop: true }, { status: 502, after: true }, { drop: true, after: true }];
const MODEL_FAULTS = [{ status: 529 }, { status: 500 }, { drop: true }, { streamError: "overloaded_error" }];

const isGated = (repository: number) => repository % 2 === 1;

export const TOPIC = "a private topic";
const about = (command: string) => (conversation, name: string) => conversation.comment(`${command} ${TOPIC} ${name}`);
const exactly = (command: string) => (conversation) => conversation.comment(command);
const inReview = (pull, name: string) =>
  pull.startThread({ path: "src/charge.ts", line: 5, side: "RIGHT", body: `/council ${TOPIC} ${name}` });

/** What is done in a conversation, in a ring. Each one starts at another place in it. */
const ON_PULLS = [
  about("/council"),
  exactly("/council --plain"),
  inReview,
  about("/council --debate"),
  about("/huddle"),
  about("/council --team"),
  exactly("/council --full"),
  about("/6hats"),
  about("/council --analyze --stress"),
  exactly("/council help"),
  about("/huddle --size 3 --mode team"),
];
function onGatedPulls(gateLog: GateLog) {
  const push = (pull, name: string) => gateLog.push(pull, name);
  const acceptUnread = (pull) => gateLog.acceptUnread(pull);
  return [
    push,
    exactly("/council cancel"),
    dismissFinding,
    push,
    push,
    exactly("/council help"),
    about("/council --remember"),
    exactly("/council"),
    push,
    acceptUnread,
    about("/council"),
  ];
}
const ON_ISSUES = [
  about("/huddle --prs"),
  exactly("/huddle --yes"),
  about("/council"),
  about("/council --decided"),
  about("/council --think"),
  about("/council --brainstorm"),
  about("/council --solve"),
  exactly("/council cancel"),
  about("/council --decompose"),
  about("/council --unstick"),
  about("/council --remember"),
  about("/huddle --mode phased"),
];

/** Both stand-ins, failing one call in ten, and the conversations with what will be done in each. */
export async function setScene({ seed, events, conversations, installations }) {
  const [gh, model] = await Promise.all([startGitHub({ latencyMs: 5 }), startModel({ pace: { firstTokenMs: 150 } })]);
  gh.limits = { ...gh.limits, minuteMs: 60_000 * TIME_SCALE, hourMs: 3_600_000 * TIME_SCALE };
  const faults = { github: 0, model: 0 };
  const fault = (name: string, kinds: object[]) => {
    const { fraction, pick } = randomFor(seed, name);
    return () => {
      if (fraction() >= FAILING) return undefined;
      faults[name]++;
      return pick(kinds);
    };
  };
  gh.intercept(fault("github", GITHUB_FAULTS));
  const modelFault = fault("model", MODEL_FAULTS);
  // The text ties a journal's entry to the call that paid for it.
  model.answer = (call) => modelFault() ?? { ...plausible(call), text: `soak-call-${model.calls.lastIndexOf(call)}` };

  const gateLog = new GateLog();
  const repos = Array.from({ length: installations }, (_, index) =>
    gh.repo(`team-${index + 1}/shop`, { ...BEFORE, ...(isGated(index) && GATED) }, { installation: index + 1 }),
  );
  function open(index: number) {
    const repo = repos[index % installations];
    const title = `Conversation ${index + 1}`;
    const isPull = Math.floor(index / installations) % 2 === 0;
    if (!isPull) return { conversation: repo.issue({ title, body: "Queue or cron?" }), ring: ON_ISSUES };
    if (!isGated(index % installations)) return { conversation: repo.pull({ title, files: AFTER }), ring: ON_PULLS };
    return { conversation: gateLog.open(repo, title, AFTER), ring: onGatedPulls(gateLog) };
  }
  const scripts = Array.from({ length: conversations }, (_, index) => {
    const { conversation, ring } = open(index);
    const stepAt = (step: number) => () =>
      ring[(index * 3 + step) % ring.length](conversation, `${index + 1}.${step + 1}`);
    const steps = Array.from({ length: events / conversations }, (_, step) => stepAt(step));
    return { conversation, steps: conversation.isPull ? [() => conversation.opened(), ...steps] : steps };
  });
  return { gh, model, scripts, faults, gateLog };
}
