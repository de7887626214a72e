import { unique } from "../common/lists.ts";
import { clip, withoutComments } from "../common/text.ts";
import type { Dismissal } from "../findings/finding.ts";
import type { ReviewThread } from "../github/conversation.ts";
import { openPulls } from "../github/pulls.ts";
import { loadMemory } from "../memory/load.ts";
import type { Input, Past } from "../modes/mode.ts";
import { MODES } from "../modes/table.ts";
import { cleanComments } from "../packet/discussion.ts";
import { buildPacket, type Packet } from "../packet/packet.ts";
import type { Pulls } from "../packet/pulls.ts";
import { weighDismissal } from "../state/current-findings.ts";
import type { History } from "../state/history.ts";
import { markerOf } from "../state/records.ts";
import type { Review } from "../state/schema.ts";
import type { ChangeState } from "../state/standing.ts";
import { flagsOf, kindOf, modeOf } from "./3-select-mode.ts";
import type { Context } from "./context.ts";
import { readDiscussion, toTalk } from "./discussion.ts";
import { isSteered, type Job } from "./job.ts";
import { recallFor } from "./recall.ts";
import { partTokens } from "./seat-models.ts";

const MAX_EARLIER = 24_000;

/** All that a run is given. It is plain JSON, so that a resumed run sees the same. */
export type Gathered = {
  /** Missing when the code could not be read, and `failure` then says why. */
  packet?: Packet | undefined;
  failure?: { cause: string; fix: string } | undefined;
  /** Missing on an issue. */
  state?: ChangeState | undefined;
  input: Omit<Input, "flags" | "source" | "settings" | "pulls" | "dryRun">;
  /** What it counts as if a seat concedes to this asker. */
  concession?: Dismissal | undefined;
};

/** The review that this job goes on from, so that it reads only what has changed since. */
function reviewToContinue(job: Job, { history, config, conversation }: Context): Review | undefined {
  const { command, auto } = job;
  const continues = auto || (modeOf(command).rolling && command.topic === "");
  if (!continues || flagsOf(command).full) return undefined;
  const steered = isSteered(job, config);
  return history.reviews.findLast(
    (review) =>
      review.kind === kindOf(command) &&
      review.steered === steered &&
      review.baseBranch === conversation.pull?.baseBranch,
  );
}

function lastVerdict({ command }: Job, { verdicts }: History): Input["earlier"] {
  const { retells } = modeOf(command);
  const modes: string[] = MODES.filter(({ reviews, aside }) => (retells ? !aside : reviews)).map(({ name }) => name);
  const last = verdicts.findLast(({ record }) => record.end === "verdict" && modes.includes(record.mode));
  if (!last) return undefined;
  const text = withoutComments(last.notes.map(({ body }) => body).join("\n\n"));
  return { text: clip(text, MAX_EARLIER), dissent: last.record.dissent, stands: last.record.stands };
}

/** Comment ids rise with time, and unlike timestamps they never tie. */
function pastStates({ command, commentId = Number.POSITIVE_INFINITY }: Job, { verdicts }: History): Past[] {
  const own = verdicts.filter(({ record }) => record.mode === command.mode && record.state !== undefined);
  return own.map(({ record: { run, state }, notes }) => ({
    run,
    state,
    seen: notes.every(({ id }) => id < commentId),
  }));
}

/** A concession counts as the dismissal of whoever argued for it, and so of the least entitled of them. */
async function weighConcession(
  { by, command }: Job,
  thread: ReviewThread,
  { conversation, hasAccess }: Context,
): Promise<Dismissal> {
  const people = thread.notes.filter(({ bot, body }) => !bot && !markerOf(body)).map(({ author }) => author);
  const weigh = (login: string) =>
    weighDismissal({ by: login, how: "conceded", why: command.topic }, conversation, hasAccess);
  const others = await Promise.all(unique(people).map(weigh));
  return others.find(({ clears }) => !clears) ?? weigh(by);
}

export async function gatherInput(job: Job, context: Context): Promise<Gathered> {
  const { github, conversation, history, config, hasAccess } = context;
  const { command, by, at } = job;
  const [{ change, failure, state, findings }, discussion, memory, byWriter] = await Promise.all([
    context.readCurrent(),
    readDiscussion(conversation, hasAccess),
    loadMemory(github, conversation.memory, { conversation, hasAccess }),
    job.forOutsider ? false : hasAccess(by, "write"),
  ]);
  const thread = conversation.reviewThreads.find(({ notes }) => notes[0]?.id === job.under);
  const talk = thread && toTalk(thread, findings);
  const gathered = {
    state,
    input: {
      by,
      byWriter,
      at,
      talk,
      earlierFindings: findings,
      earlier: lastVerdict(job, history),
      past: pastStates(job, history),
    },
    concession: thread && (await weighConcession(job, thread, context)),
  };
  if (!change) return { ...gathered, failure };

  const packet = buildPacket(
    { discussion },
    {
      change,
      topic: command.topic,
      instructions: config.instructions,
      partTokens: partTokens(config),
      reviewed: reviewToContinue(job, context),
      only: talk?.path,
      memory: recallFor(memory, change, command.topic, conversation),
    },
  );
  return { ...gathered, packet };
}

/** The repository's open pull requests, for a mode that looks at them all. */
export async function openAllPulls({ github, conversation, config, hasAccess }: Context): Promise<Pulls> {
  const discussion = await readDiscussion(conversation, hasAccess);
  return {
    ...openPulls(github),
    comments: () => cleanComments(discussion),
    mayCommand: (login) => hasAccess(login, config.permission),
  };
}
