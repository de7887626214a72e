import { masked } from "../common/secrets.ts";
import { clip, visible } from "../common/text.ts";
import type { Config } from "../config/schema.ts";
import type { Finding } from "../findings/finding.ts";
import type { Access } from "../github/access.ts";
import { changeReader, isAncestor } from "../github/changes.ts";
import type { GitHub } from "../github/client.ts";
import type { Conversation, ReviewThread } from "../github/conversation.ts";
import { openPulls } from "../github/pulls.ts";
import type { Talk } from "../modes/mode.ts";
import { MODES } from "../modes/table.ts";
import { cleanComments } from "../packet/discussion.ts";
import type { Discussion, Repository, Subject } from "../packet/ports.ts";
import type { Pulls } from "../packet/pulls.ts";
import { type History, kindOf } from "../state/history.ts";
import { markerOf, recordsIn, type VerdictRecord } from "../state/records.ts";
import { type Command, flagsOf, modeOf } from "./3-select-mode.ts";
import type { Sitting } from "./7-run-mode.ts";

const MAX_TALK = 4000;

/** One command to carry out on a thread. */
export type Job = {
  run: string;
  command: Command;
  by: string;
  at: string;
  /** A label started it. */
  auto: boolean;
  commentId?: number | undefined;
  /** The first comment of the review thread in which it was typed. */
  under?: number | undefined;
};

function discussionOf(thread: Conversation): Discussion {
  const { title, body, author, notes, failingChecks } = thread;
  // What is said under a finding is about that verdict, and would give it away.
  const underFindings = new Set(
    thread.reviewThreads.flatMap(({ notes }) => (markerOf(notes[0]?.body ?? "") ? notes : [])),
  );
  return {
    title,
    body,
    author,
    failingChecks,
    comments: notes
      .filter((note) => !note.bot && !note.minimized && !markerOf(note.body) && !underFindings.has(note))
      .map(({ author, body, at, writer }) => ({ author, body, at, writer })),
    verdicts: notes.filter(({ body }) => markerOf(body)),
    linked: thread.linked.map(({ number, title, body, notes }) => {
      const states = recordsIn({ ...thread, number }, notes).map(
        ({ record }) => (record as VerdictRecord).state as { decision?: string } | undefined,
      );
      return { number, title, body, decision: states.findLast((state) => state?.decision)?.decision };
    }),
  };
}

export const subjectOf = (github: GitHub, thread: Conversation, repository: Repository): Subject => ({
  discussion: discussionOf(thread),
  change: changeReader(github, thread),
  trusted: thread.trusted,
  repository,
});

export const pullsOf = (github: GitHub, { discussion }: Subject, access: Access, { permission }: Config): Pulls => ({
  ...openPulls(github),
  comments: () => cleanComments(discussion),
  mayCommand: (login) => access(login, permission),
});

function talkOf({ path, line, code, notes }: ReviewThread, standing: Finding[]): Talk {
  const [first] = notes;
  const comments = notes
    .filter(({ bot, ours }) => ours || !bot)
    .map(({ author, body }) => ({ author: markerOf(body) ? "Council" : author, body: visible(body) }));
  const finding = standing.find(({ id, run }) => first?.ours && `${run}-${id}` === markerOf(first.body)?.id);
  const safe = masked({ code, comments: [...comments.slice(0, 1), ...comments.slice(1).slice(-12)] });
  return {
    path,
    line,
    finding,
    code: safe.code.slice(-MAX_TALK).replace(/^[\udc00-\udfff]/, ""),
    comments: safe.comments.map(({ author, body }) => ({ author, body: clip(body, MAX_TALK) })),
  };
}

export type Scene = Required<Pick<Sitting, "reading">> & { input: Omit<Sitting["input"], "pulls" | "dryRun"> };

/** What a job needs to know of the thread's past. It is plain JSON, so that a resumed run sees the same. */
export async function sceneOf(
  job: Job,
  thread: Conversation,
  history: History,
  github: GitHub,
  mayCommand: (login: string) => Promise<boolean>,
): Promise<Scene> {
  const { command, auto, by, at } = job;
  const narrows = !flagsOf(command).full && (auto || (modeOf(command).rolling && !command.topic));
  const last = narrows
    ? history.latest(({ kind, reviewed }) => reviewed && kind === kindOf(command))?.record.reviewed
    : undefined;
  const [standing, continues] = await Promise.all([
    history.standing(mayCommand),
    last && thread.pull && isAncestor(github, last.commit, thread.pull.head),
  ]);
  const reviewThread = thread.reviewThreads.find(({ notes }) => notes[0]?.id === job.under);
  const talk = reviewThread && talkOf(reviewThread, standing);
  const deliberative = MODES.filter(
    ({ reviews, name }) => reviews || (command.mode === "plain" && !["plain", "reply"].includes(name)),
  );
  return {
    reading: { reviewed: continues ? last : undefined, asked: !auto, only: talk?.path },
    input: {
      by,
      at,
      earlierFindings: standing,
      talk,
      earlier: history.earlier(deliberative.map(({ name }) => name)),
      past: history.past(command.mode, job.commentId),
    },
  };
}
