import { unique } from "../common/lists.ts";
import { masked, maskFile } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { visible } from "../common/visible.ts";
import type { Finding } from "../findings/finding.ts";
import type { HasAccess } from "../github/access.ts";
import type { Conversation, ReviewThread } from "../github/conversation.ts";
import type { Note } from "../github/notes.ts";
import type { Talk } from "../modes/mode.ts";
import type { Discussion } from "../packet/ports.ts";
import { isThreadOf } from "../state/current-findings.ts";
import { markerOf } from "../state/records.ts";

const MAX_TALK = 4000;
const MAX_REPLIES = 12;
/** Each costs a request. Anyone past these counts as no maintainer. */
const MAX_ACCESS_CHECKS = 10;

function peoplesComments({ notes, reviewThreads }: Conversation): Note[] {
  // What is said under a finding is about that verdict, and would give it away.
  const ourThreads = reviewThreads.filter((thread) => markerOf(thread.notes[0]?.body ?? ""));
  const underFindings = new Set(ourThreads.flatMap((thread) => thread.notes));
  return notes.filter((note) => !note.bot && !note.minimized && !markerOf(note.body) && !underFindings.has(note));
}

async function findWriters(comments: Note[], hasAccess: HasAccess): Promise<string[]> {
  const associated = comments.filter((comment) => comment.associated).map(({ author }) => author);
  const candidates = unique(associated).slice(0, MAX_ACCESS_CHECKS);
  const canWrite = await Promise.all(candidates.map((login) => hasAccess(login, "write")));
  return candidates.filter((_, index) => canWrite[index]);
}

export async function readDiscussion(conversation: Conversation, hasAccess: HasAccess): Promise<Discussion> {
  const { title, body, author, notes, linked, pull } = conversation;
  const comments = peoplesComments(conversation);
  const writers = await findWriters(comments, hasAccess);
  return {
    title,
    body,
    author,
    failingChecks: pull?.failingChecks ?? [],
    comments: comments.map(({ author, body, at }) => ({ author, body, at, writer: writers.includes(author) })),
    verdicts: notes.filter((note) => markerOf(note.body)),
    linked: linked.map(({ number, title, body }) => ({ number, title, body })),
  };
}

/** A review thread, for the seats that are asked about it: its first comment and its latest. */
export function toTalk(thread: ReviewThread, findings: Finding[]): Talk {
  const [first, ...replies] = thread.notes.filter(({ bot, ours }) => ours || !bot);
  const shown = first ? [first, ...replies.slice(-MAX_REPLIES)] : [];
  const comments = shown.map(({ author, body, ours }) => ({
    author: ours && markerOf(body) ? "Council" : author,
    body: clip(masked(visible(body)), MAX_TALK),
  }));
  const lastLines = maskFile(thread.path, thread.code).text.slice(-MAX_TALK);
  return {
    path: thread.path,
    line: thread.line,
    finding: findings.find((finding) => isThreadOf(thread, finding)),
    // The API refuses half of a surrogate pair.
    code: lastLines.replace(/^[\udc00-\udfff]/, ""),
    comments,
  };
}
