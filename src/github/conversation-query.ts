import { MEMORY_SELECTION, type RawMemoryIndex } from "./memory-query.ts";

export const NOTE_FIELDS =
  "id fullDatabaseId url body createdAt author { login __typename } editor { login } authorAssociation viewerDidAuthor isMinimized";
const PAGE = "pageInfo { hasNextPage endCursor }";

/** The lists that can run to more than a page, and what is read of each entry. */
export const LISTS = {
  comments: NOTE_FIELDS,
  reviews: `${NOTE_FIELDS} state`,
  reviewThreads: `id path line originalLine isResolved resolvedBy { login }
    opening: comments(first: 1) { nodes { ${NOTE_FIELDS} state diffHunk reactions(content: THUMBS_DOWN, first: 20) { nodes { user { login } } } } }
    comments(last: 100) { nodes { ${NOTE_FIELDS} state } }`,
};

const list = (name: keyof typeof LISTS, after = ""): string =>
  `${name}(first: 100${after}) { ${PAGE} nodes { ${LISTS[name]} } }`;

const SHARED = `id url title body locked createdAt author { login __typename } ${list("comments")}
  labels(first: 100) { nodes { name } }
  timelineItems(last: 100, itemTypes: [LABELED_EVENT]) { nodes { ... on LabeledEvent { id actor { login __typename } label { name } } } }`;

/** All that a run needs before it reads any code, in one request. */
export const CONVERSATION = `query Conversation($owner: String!, $repo: String!, $number: Int!, $yml: String!, $yaml: String!) {
  repository(owner: $owner, name: $repo) {
    id url nameWithOwner diskUsage defaultBranchRef { target { oid } } ${MEMORY_SELECTION}
    yml: object(expression: $yml) { ... on Blob { text } }
    yaml: object(expression: $yaml) { ... on Blob { text } }
    conversation: issueOrPullRequest(number: $number) {
      ... on Issue { ${SHARED} issueState: state }
      ... on PullRequest {
        ${SHARED} pullState: state isDraft headRefOid baseRefOid baseRefName changedFiles ${list("reviews")} ${list("reviewThreads")}
        closingIssuesReferences(first: 5) { nodes { number repository { id } } }
        commits(last: 1) { nodes { commit {
          associatedPullRequests(first: 100) { nodes { number state headRefOid repository { id } } }
          statusCheckRollup { contexts(first: 100) { nodes {
            ... on CheckRun { name conclusion title }
            ... on StatusContext { context state description createdAt }
          } } }
        } } }
      }
    }
  }
}`;

export const nextPage = (
  name: keyof typeof LISTS,
): string => `query ConversationPage($owner: String!, $repo: String!, $number: Int!, $after: String!) {
  repository(owner: $owner, name: $repo) { conversation: issueOrPullRequest(number: $number) {
    ... on PullRequest { ${list(name, ", after: $after")} }
    ${name === "comments" ? `... on Issue { ${list(name, ", after: $after")} }` : ""}
  } }
}`;

export const LINKED = `query Linked($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { issue(number: $number) { title body comments(last: 100) { nodes { ${NOTE_FIELDS} } } } }
}`;

const LATEST_COMMENTS = "comments(last: 20) { nodes { body viewerDidAuthor } }";
export const LATEST = `query Latest($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { conversation: issueOrPullRequest(number: $number) {
    ... on Issue { ${LATEST_COMMENTS} } ... on PullRequest { ${LATEST_COMMENTS} }
  } }
}`;

export type Nodes<T> = { nodes: T[]; pageInfo?: { hasNextPage: boolean; endCursor: string } };
type Actor = { login: string; __typename?: string } | null;

export type RawNote = {
  id: string;
  fullDatabaseId: string;
  url: string;
  body: string;
  createdAt: string;
  author: Actor;
  editor: Actor;
  authorAssociation: string;
  viewerDidAuthor: boolean;
  isMinimized: boolean;
  state?: string;
};

export type RawReviewThread = {
  id: string;
  path: string;
  line: number | null;
  originalLine: number | null;
  isResolved: boolean;
  resolvedBy: Actor;
  opening: Nodes<RawNote & { diffHunk: string; reactions: Nodes<{ user: Actor }> }>;
  comments: Nodes<RawNote>;
};

export type RawCheck = Partial<
  Record<"name" | "conclusion" | "title" | "context" | "state" | "description" | "createdAt", string | null>
>;

type RawCommit = {
  associatedPullRequests: Nodes<{
    number: number;
    state: string;
    headRefOid: string;
    repository: { id: string };
  } | null> | null;
  statusCheckRollup: { contexts: Nodes<RawCheck | null> | null } | null;
};

export type RawRepository = RawMemoryIndex & {
  id: string;
  url: string;
  nameWithOwner: string;
  diskUsage: number | null;
  defaultBranchRef: { target: { oid: string } } | null;
  yml: { text: string | null } | null;
  yaml: { text: string | null } | null;
  conversation: {
    id: string;
    url: string;
    title: string;
    body: string | null;
    locked: boolean;
    createdAt: string;
    author: Actor;
    issueState?: string;
    pullState?: string;
    comments: Nodes<RawNote>;
    labels: Nodes<{ name: string }>;
    timelineItems: Nodes<{ id: string; actor: Actor; label: { name: string } }>;
    isDraft?: boolean;
    headRefOid?: string;
    baseRefOid?: string;
    baseRefName?: string;
    changedFiles?: number;
    reviews?: Nodes<RawNote>;
    reviewThreads?: Nodes<RawReviewThread>;
    closingIssuesReferences?: Nodes<{ number: number; repository: { id: string } } | null> | null;
    commits?: Nodes<{ commit: RawCommit } | null> | null;
  };
};
