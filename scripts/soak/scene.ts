import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { startModel } from "../../tests/stand-ins/model/index.ts";
import { plausible } from "../../tests/support/plausible.ts";
import { AFTER, BEFORE } from "../../tests/support/shop.ts";
import { randomFor } from "./random.ts";

/** GitHub's minute lasts 3 s, and its hour 3 minutes. */
export const TIME_SCALE = 0.05;
const FAILING = 0.1;

const GITHUB_FAULTS = [{ status: 500 }, { drop: true }, { status: 502, after: true }, { drop: true, after: true }];
const MODEL_FAULTS = [{ status: 529 }, { status: 500 }, { drop: true }, { streamError: "overloaded_error" }];

export const TOPIC = "a private topic";
const about = (command: string) => (thread, name: string) => thread.comment(`${command} ${TOPIC} ${name}`);
const exactly = (command: string) => (thread) => thread.comment(command);
const inReview = (pull, name: string) =>
  pull.startThread({ path: "src/charge.ts", line: 5, side: "RIGHT", body: `/council ${TOPIC} ${name}` });

/** What is typed on a thread, in a ring. Each thread starts at another place in it. */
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
  about("/huddle --mode phased"),
];

/** Both stand-ins, failing one call in ten, and the threads with what will be typed on each. */
export async function setScene({ seed, commands, threads, installations }) {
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

  const repos = Array.from({ length: installations }, (_, index) =>
    gh.repo(`team-${index + 1}/shop`, BEFORE, { installation: index + 1 }),
  );
  const scripts = Array.from({ length: threads }, (_, index) => {
    const repo = repos[index % installations];
    const isPull = Math.floor(index / installations) % 2 === 0;
    const title = `Thread ${index + 1}`;
    const thread = isPull ? repo.pull({ title, files: AFTER }) : repo.issue({ title, body: "Queue or cron?" });
    const ring = isPull ? ON_PULLS : ON_ISSUES;
    const steps = Array.from(
      { length: commands / threads },
      (_, step) => () => ring[(index * 3 + step) % ring.length](thread, `${index + 1}.${step + 1}`),
    );
    return { thread, steps };
  });
  return { gh, model, scripts, faults };
}
