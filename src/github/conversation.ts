import { type GitHub, query } from "./client.ts";
import {
  CONVERSATION,
  LATEST,
  LINKED,
  type LISTS,
  type Nodes,
  nextPage,
  type RawNote,
  type RawRepository,
  type RawReviewThread,
} from "./conversation-query.ts";
import { type MemoryIndex, toMemoryIndex } from "./memory-query.ts";
import { GHOST, loginOf, type Note, toNote } from "./notes.ts";
import { type Pull, toPull } from "./pull-state.ts";

export type ReviewThread = {
  nodeId: string;
  path: string;
  line: number;
  code: string;
  resolvedBy?: string | undefined;
  downvoters: string[];
  notes: Note[];
};

type Label = { name: string; event: string; by: string; byBot: boolean };
type LinkedIssue = { number: number; title: string; body: string; notes: Note[] };

/** An issue or a pull request, with all that has been written on it. */
export type Conversation = {
  repository: { id: string; name: string; url: string; kilobytes: number };
  number: number;
  nodeId: string;
  url: string;
  title: string;
  body: string;
  author: string;
  openedAt: string;
  open: boolean;
  locked: boolean;
  /** The head of the default branch. */
  trusted: string;
  /** `text` is missing when GitHub does not take the file for UTF-8. */
  config?: { path: string; text: string | undefined } | undefined;
  /** Each label that is on it now, with who last added it. */
  labels: Label[];
  pull?: Pull | undefined;
  /** Oldest first, without drafts. */
  notes: Note[];
  drafts: Note[];
  reviewThreads: ReviewThread[];
  linked: LinkedIssue[];
  memory: MemoryIndex;
};

const CONFIG_FILES = { yml: ".github/council.yml", yaml: ".github/council.yaml" };

/** A token may lack the permission for these, and the review can do without. */
const OPTIONAL = /\.(statusCheckRollup|closingIssuesReferences)\b|\.commits$|^repository\.memory/;

const isPosted = ({ state }: RawNote): boolean => state !== "PENDING";

function toReviewThread(raw: RawReviewThread, account: string | undefined): ReviewThread | undefined {
  const [first] = raw.opening.nodes;
  if (!first || !isPosted(first)) return undefined;
  const replies = raw.comments.nodes.filter((comment) => comment.id !== first.id && isPosted(comment));
  return {
    nodeId: raw.id,
    path: raw.path,
    line: raw.line ?? raw.originalLine ?? 1,
    code: first.diffHunk,
    resolvedBy: raw.isResolved ? raw.resolvedBy?.login : undefined,
    downvoters: first.reactions.nodes.flatMap(({ user }) => user?.login ?? []),
    notes: [first, ...replies].map((note) => toNote(note, "reply", account)),
  };
}

function toLabels({ labels, timelineItems }: RawRepository["conversation"]): Label[] {
  return labels.nodes.flatMap(({ name }) => {
    const event = timelineItems.nodes.findLast(({ label }) => label.name === name);
    if (!event) return [];
    return { name, event: event.id, by: event.actor?.login ?? GHOST, byBot: event.actor?.__typename === "Bot" };
  });
}

function toConfig({ yml, yaml }: RawRepository): Conversation["config"] {
  if (yml) return { path: CONFIG_FILES.yml, text: yml.text ?? undefined };
  return yaml ? { path: CONFIG_FILES.yaml, text: yaml.text ?? undefined } : undefined;
}

/** An issue of another repository may be private, so it is never asked for. */
function readLinked(github: GitHub, { id, conversation }: RawRepository, account?: string): Promise<LinkedIssue[]> {
  type Answer = { issue: { title: string; body: string; comments: Nodes<RawNote> } };
  const closes = conversation.closingIssuesReferences?.nodes ?? [];
  const numbers = closes.flatMap((issue) => (issue?.repository.id === id ? issue.number : []));
  return Promise.all(
    numbers.map(async (number) => {
      const { title, body, comments } = (await query<Answer>(github, LINKED, { number })).issue;
      return { number, title, body, notes: comments.nodes.map((note) => toNote(note, "comment", account)) };
    }),
  );
}

async function readAllPages<T>(
  github: GitHub,
  number: number,
  name: keyof typeof LISTS,
  page?: Nodes<T>,
): Promise<T[]> {
  if (!page?.pageInfo?.hasNextPage) return page?.nodes ?? [];
  const after = page.pageInfo.endCursor;
  const next = await query<{ conversation: Record<string, Nodes<T>> }>(github, nextPage(name), { number, after });
  return [...page.nodes, ...(await readAllPages(github, number, name, next.conversation[name]))];
}

/** `account` is whose notes count as ours, when that is not the token's own. */
export async function readConversation(
  github: GitHub,
  number: number,
  { account }: { account?: string | undefined } = {},
): Promise<Conversation> {
  const configs = { yml: `HEAD:${CONFIG_FILES.yml}`, yaml: `HEAD:${CONFIG_FILES.yaml}` };
  const raw = await query<RawRepository>(github, CONVERSATION, { number, ...configs }, OPTIONAL);
  const { conversation } = raw;
  const [linked, comments, reviews, rawThreads] = await Promise.all([
    readLinked(github, raw, account),
    readAllPages(github, number, "comments", conversation.comments),
    readAllPages(github, number, "reviews", conversation.reviews),
    readAllPages(github, number, "reviewThreads", conversation.reviewThreads),
  ]);
  const reviewThreads = rawThreads.flatMap((thread) => toReviewThread(thread, account) ?? []);
  const notes = [
    ...comments.map((comment) => toNote(comment, "comment", account)),
    ...reviews.filter(isPosted).map((review) => toNote(review, "review", account)),
    ...reviewThreads.flatMap((thread) => thread.notes),
  ];
  return {
    repository: { id: raw.id, name: raw.nameWithOwner, url: raw.url, kilobytes: raw.diskUsage ?? 0 },
    number,
    nodeId: conversation.id,
    url: conversation.url,
    title: conversation.title,
    body: conversation.body ?? "",
    author: loginOf(conversation.author),
    openedAt: conversation.createdAt,
    open: (conversation.issueState ?? conversation.pullState) === "OPEN",
    locked: conversation.locked,
    trusted: raw.defaultBranchRef?.target.oid ?? "HEAD",
    config: toConfig(raw),
    labels: toLabels(conversation),
    pull: toPull(raw, number),
    notes: notes.sort((a, b) => a.at.localeCompare(b.at)),
    drafts: reviews.filter((review) => !isPosted(review)).map((review) => toNote(review, "review", account)),
    reviewThreads,
    linked,
    memory: toMemoryIndex(raw),
  };
}

/** The latest comments that we wrote: a light request, for looking between phases. */
export async function readOurLatest(github: GitHub, number: number): Promise<string[]> {
  const { conversation } = await query<{ conversation: { comments: Nodes<RawNote> } }>(github, LATEST, { number });
  return conversation.comments.nodes.filter(({ viewerDidAuthor }) => viewerDidAuthor).map(({ body }) => body);
}
