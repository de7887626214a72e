import { paragraphs } from "../../common/tagged.ts";
import type { Ask, Meeting, Seat } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import { remark, standup } from "./answers.ts";
import { boardEntry, briefOf } from "./describe.ts";
import type { Fact, Facts } from "./facts.ts";

const AT_ONCE = 6;

const REMARK_TASK =
  "That is the board. Speak only to unblock another, to dispute a path with a fact, or to correct something. Answer the chair, not the others. There is no third round.";

export const delegateOf = (number: number): Seat => ({
  name: `PR ${number}`,
  tier: "fast",
  role: `You are the delegate of PR ${number} in a meeting that orders a repository's open pull requests. Speak only from its facts. Mark what you infer, such as that it is parked, with "(inferred)". Its author's own comment overrides anything that you would infer.`,
});

export type Remark = { number: number; text: string; disputes: boolean };

/** `unknown` is the pull requests whose delegate did not answer. */
export type Rounds = { board: string; unknown: number[]; remarks: Remark[] };

/** Asks each pull request's delegate, and gives the answers by pull request. */
async function askDelegates<T>(
  room: Meeting,
  key: string,
  pulls: Fact[],
  ask: Omit<Ask<T>, "prompt"> & { prompt(pull: Fact): string },
): Promise<Map<Fact, T>> {
  const byDelegate = new Map(pulls.map((pull) => [delegateOf(pull.number).name, pull]));
  const pullOf = ({ name }: Seat): Fact => byDelegate.get(name) as Fact;
  const seats = pulls.map(({ number }) => delegateOf(number));
  const voices = await room.fanOut(key, seats, { ...ask, atOnce: AT_ONCE, prompt: (seat) => ask.prompt(pullOf(seat)) });
  return new Map(voices.map((voice) => [pullOf(voice), voice.answer]));
}

/** Each delegate reports alone. If anyone is blocked, they all see the board once and may answer the chair. */
export async function holdRounds(
  meeting: Meeting,
  facts: Facts,
  setting: string,
  comments: Comment[],
): Promise<Rounds> {
  const alone = meeting.within("one", { context: [setting], tools: [standup] });
  const standups = await askDelegates(alone, "standup", facts.pulls, {
    round: "Round one",
    shape: standup,
    prompt: (pull) => briefOf(facts, pull, comments),
  });
  const entries = facts.pulls.map((pull) => boardEntry(facts, pull, standups.get(pull)));
  const board = paragraphs(setting, ...meeting.shuffle("board", entries));
  const unknown = facts.pulls.filter((pull) => !standups.has(pull)).map(({ number }) => number);
  const isAnyBlocked = [...standups].some(([pull, answer]) => answer.is_blocked || pull.needs.length > 0);
  if (!isAnyBlocked) return { board, unknown, remarks: [] };

  const together = meeting.within("two", { context: [board], tools: [remark] });
  const answers = await askDelegates(together, "remarks", [...standups.keys()], {
    round: "Round two",
    shape: remark,
    optional: true,
    prompt: () => REMARK_TASK,
  });
  const remarks = [...answers].map(([{ number }, { remark: text, disputes }]) => ({ number, text, disputes }));
  return { board, unknown, remarks: remarks.filter(({ text }) => text.trim()) };
}
