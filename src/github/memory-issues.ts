import { type GitHub, query } from "./client.ts";
import { NOTE_FIELDS, type Nodes, type RawNote } from "./conversation-query.ts";
import {
  ISSUE_FIELDS,
  MEMORY_SELECTION,
  type MemoryIndex,
  type RawIssue,
  type RawMemoryIndex,
  toMemoryIndex,
} from "./memory-query.ts";
import { type Note, toNote } from "./notes.ts";

const PAGE = "pageInfo { hasNextPage endCursor }";

const INDEX = `query MemoryIndex($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) { ${MEMORY_SELECTION} }
}`;

const OPENED_BY = `query IssuesOpenedBy($owner: String!, $repo: String!, $login: String!) {
  repository(owner: $owner, name: $repo) {
    issues(first: 100, filterBy: { createdBy: $login }, orderBy: { field: UPDATED_AT, direction: DESC }) {
      nodes { ${ISSUE_FIELDS} }
    }
  }
}`;

const COMMENTS = `query IssueComments($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    issue(number: $number) { comments(first: 100, after: $after) { ${PAGE} nodes { ${NOTE_FIELDS} } } }
  }
}`;

const LABELLED = `query LabelledIssues($owner: String!, $repo: String!, $label: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    label(name: $label) {
      issues(first: 100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {
        ${PAGE} nodes { number comments(last: 100) { totalCount nodes { ${NOTE_FIELDS} } } }
      }
    }
  }
}`;

/** `account` is Council's, when the token is someone else's. */
export type Reader = { github: GitHub; account?: string | undefined };

/** `isWhole` is false when a limit left some out. */
export type Limited<T> = { items: T[]; isWhole: boolean };

export type IssueNotes = { number: number; notes: Limited<Note> };

async function readPages<T>(limit: number, readPage: (after?: string) => Promise<Nodes<T>>): Promise<Limited<T>> {
  let page = await readPage();
  const items = [...page.nodes];
  while (page.pageInfo?.hasNextPage && items.length < limit) {
    page = await readPage(page.pageInfo.endCursor);
    items.push(...page.nodes);
  }
  return { items, isWhole: !page.pageInfo?.hasNextPage };
}

export async function readMemoryIndex(github: GitHub): Promise<MemoryIndex> {
  return toMemoryIndex(await query<RawMemoryIndex>(github, INDEX));
}

/** The issues that Council's account has opened, the most lately active first. */
export async function readOwnIssues({ github, account }: Reader): Promise<RawIssue[]> {
  type Viewer = { viewer: { login: string } };
  const login = account ?? (await github.octokit.graphql<Viewer>("query Viewer { viewer { login } }")).viewer.login;
  const { issues } = await query<{ issues: Nodes<RawIssue> }>(github, OPENED_BY, { login });
  return issues.nodes;
}

/** An issue's first comments. */
export async function readComments({ github, account }: Reader, number: number, limit: number): Promise<Limited<Note>> {
  const { items, isWhole } = await readPages(limit, async (after) => {
    const { issue } = await query<{ issue: { comments: Nodes<RawNote> } }>(github, COMMENTS, { number, after });
    return issue.comments;
  });
  return { items: items.map((raw) => toNote(raw, "comment", account)), isWhole };
}

/** The newest issues with a label, each with its last hundred comments. */
export async function readLabelled(
  { github, account }: Reader,
  label: string,
  limit: number,
): Promise<Limited<IssueNotes>> {
  type Raw = { number: number; comments: Nodes<RawNote> & { totalCount: number } };
  const { items, isWhole } = await readPages(limit, async (after) => {
    const found = await query<{ label: { issues: Nodes<Raw> } | null }>(github, LABELLED, { label, after });
    return found.label?.issues ?? { nodes: [] };
  });
  const issues = items.map(({ number, comments: { nodes, totalCount } }) => ({
    number,
    notes: { items: nodes.map((raw) => toNote(raw, "comment", account)), isWhole: nodes.length === totalCount },
  }));
  return { items: issues, isWhole };
}
