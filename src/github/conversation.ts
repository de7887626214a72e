import { type GitHub, query } from "./client.ts";
import {
  LINKED,
  type LISTS,
  type Nodes,
  nextPage,
  type RawNote,
  type RawRepository,
  type RawReviewThread,
  THREAD,
} from "./conversation-query.ts";

/** Anything written on a thread: a comment, a review's body, or a comment in a review thread. */
export type Note = {
  kind: "comment" | "review" | "reply";
  nodeId: string;
  id: number;
  url: string;
  body: string;
  at: string;
  author: string;
  bot: boolean;
  /** A hint for ordering comments. It grants nothing. */
  writer: boolean;
  ours: boolean;
  editedByOther: boolean;
  minimized: boolean;
};

export type ReviewThread = {
  path: string;
  line: number;
  code: string;
  resolvedBy?: string | undefined;
  downvoters: string[];
  notes: Note[];
};

export type Conversation = {
  repository: { id: string; name: string; url: string; kilobytes: number };
  number: number;
  nodeId: string;
  url: string;
  title: string;
  body: string;
  author: string;
  open: boolean;
  locked: boolean;
  /** The head of the default branch. */
  trusted: string;
  /** `text` is missing when GitHub does not take the file for UTF-8. */
  config?: { path: string; text: string | undefined } | undefined;
  /** Each label that is on it now, with who last added it. */
  labels: { name: string; event: string; by: string; byBot: boolean }[];
  pull?: { head: string; base: string; draft: boolean; changedFiles: number } | undefined;
  /** Oldest first, without drafts. */
  notes: Note[];
  drafts: Note[];
  reviewThreads: ReviewThread[];
  linked: { number: number; title: string; body: string; notes: Note[] }[];
  failingChecks: string[];
};

const GHOST = "ghost";
const FAILING = /^(FAILURE|ERROR|TIMED_OUT|STARTUP_FAILURE)$/;
/** A token may lack the permission for these, and the review can do without. */
const OPTIONAL = /\.(commits|closingIssuesReferences)\b/;

const noteOf =
  (kind: Note["kind"]) =>
  (raw: RawNote): Note => ({
    kind,
    nodeId: raw.id,
    id: Number(raw.fullDatabaseId),
    url: raw.url,
    body: raw.body,
    at: raw.createdAt,
    author: raw.author?.login ?? GHOST,
    bot: raw.author?.__typename === "Bot",
    writer: /^(OWNER|MEMBER|COLLABORATOR)$/.test(raw.authorAssociation),
    ours: raw.viewerDidAuthor,
    editedByOther: !!raw.editor && raw.editor.login !== raw.author?.login,
    minimized: raw.isMinimized,
  });

const isPosted = ({ state }: RawNote): boolean => state !== "PENDING";

function reviewThreadOf({
  path,
  line,
  originalLine,
  isResolved,
  resolvedBy,
  opening,
  comments,
}: RawReviewThread): ReviewThread[] {
  const [first] = opening.nodes;
  if (!first || !isPosted(first)) return [];
  const replies = comments.nodes.filter((comment) => comment.id !== first.id && isPosted(comment));
  return [
    {
      path,
      line: line ?? originalLine ?? 1,
      code: first.diffHunk,
      resolvedBy: isResolved ? resolvedBy?.login : undefined,
      downvoters: first.reactions.nodes.flatMap(({ user }) => user?.login ?? []),
      notes: [first, ...replies].map(noteOf("reply")),
    },
  ];
}

async function readLinked(github: GitHub, number: number): Promise<Conversation["linked"][number]> {
  const { issue } = await query<{ issue: { title: string; body: string; comments: Nodes<RawNote> } }>(github, LINKED, {
    number,
  });
  return { number, title: issue.title, body: issue.body, notes: issue.comments.nodes.map(noteOf("comment")) };
}

export async function readConversation(
  github: GitHub,
  number: number,
  configPaths: readonly [string, string],
): Promise<Conversation> {
  const [yml, yaml] = configPaths;
  const repository = await query<RawRepository>(
    github,
    THREAD,
    { number, yml: `HEAD:${yml}`, yaml: `HEAD:${yaml}` },
    OPTIONAL,
  );
  const { thread } = repository;

  async function whole<T>(name: keyof typeof LISTS, page: Nodes<T> | undefined): Promise<T[]> {
    if (!page?.pageInfo?.hasNextPage) return page?.nodes ?? [];
    const next = await query<{ thread: Record<string, Nodes<T>> }>(github, nextPage(name), {
      number,
      after: page.pageInfo.endCursor,
    });
    return [...page.nodes, ...(await whole(name, next.thread[name]))];
  }
  // An issue of another repository may be private, so it is never asked for.
  const closes =
    thread.closingIssuesReferences?.nodes.flatMap((issue) =>
      issue?.repository.id === repository.id ? issue.number : [],
    ) ?? [];
  const [linked, comments, reviews, rawThreads] = await Promise.all([
    Promise.all(closes.map((issue) => readLinked(github, issue))),
    whole("comments", thread.comments),
    whole("reviews", thread.reviews),
    whole("reviewThreads", thread.reviewThreads),
  ]);
  const reviewThreads = rawThreads.flatMap(reviewThreadOf);
  const notes = [
    ...comments.map(noteOf("comment")),
    ...reviews.filter(isPosted).map(noteOf("review")),
    ...reviewThreads.flatMap((each) => each.notes),
  ];
  const checks = thread.commits?.nodes[0]?.commit.statusCheckRollup?.contexts?.nodes ?? [];
  const config = repository.yml ?? repository.yaml;
  const { headRefOid: head, baseRefOid: base = "", isDraft: draft = false, changedFiles = 0 } = thread;

  return {
    repository: {
      id: repository.id,
      name: repository.nameWithOwner,
      url: repository.url,
      kilobytes: repository.diskUsage ?? 0,
    },
    number,
    nodeId: thread.id,
    url: thread.url,
    title: thread.title,
    body: thread.body ?? "",
    author: thread.author?.login ?? GHOST,
    open: (thread.issueState ?? thread.pullState) === "OPEN",
    locked: thread.locked,
    trusted: repository.defaultBranchRef?.target.oid ?? "HEAD",
    config: config ? { path: repository.yml ? yml : yaml, text: config.text ?? undefined } : undefined,
    labels: thread.labels.nodes.flatMap(({ name }) => {
      const event = thread.timelineItems.nodes.findLast(({ label }) => label.name === name);
      return event
        ? { name, event: event.id, by: event.actor?.login ?? GHOST, byBot: event.actor?.__typename === "Bot" }
        : [];
    }),
    pull: head ? { head, base, draft, changedFiles } : undefined,
    notes: notes.sort((a, b) => a.at.localeCompare(b.at)),
    drafts: reviews.filter((review) => !isPosted(review)).map(noteOf("review")),
    reviewThreads,
    linked,
    failingChecks: checks.flatMap((check) =>
      FAILING.test(check?.conclusion ?? check?.state ?? "")
        ? `${check?.name ?? check?.context}: ${check?.title ?? check?.description ?? "failed"}`
        : [],
    ),
  };
}

/** The latest comments that we wrote: a light request, for looking between phases. */
export async function ourLatest(github: GitHub, number: number): Promise<string[]> {
  const comments = "comments(last: 20) { nodes { body viewerDidAuthor } }";
  const text = `query Latest($owner: String!, $repo: String!, $number: Int!) { repository(owner: $owner, name: $repo) {
    thread: issueOrPullRequest(number: $number) { ... on Issue { ${comments} } ... on PullRequest { ${comments} } } } }`;
  const { thread } = await query<{ thread: { comments: Nodes<RawNote> } }>(github, text, { number });
  return thread.comments.nodes.filter(({ viewerDidAuthor }) => viewerDidAuthor).map(({ body }) => body);
}
