import { type GitHub, query } from "./client.ts";
import type { Nodes, RawNote } from "./conversation-query.ts";
import { loginOf } from "./notes.ts";

const AUTHORS = "totalCount nodes { author { login __typename } }";

const FIELDS = {
  issues: `comments(first: 100) { ${AUTHORS} }`,
  pullRequests: `comments(first: 100) { ${AUTHORS} } reviews(first: 100) { ${AUTHORS} }`,
};

type Authors = Nodes<Pick<RawNote, "author">> & { totalCount: number };
type Listed = { number: number; updatedAt: string; comments: Authors; reviews?: Authors };

const activity = (
  list: keyof typeof FIELDS,
): string => `query Activity($owner: String!, $repo: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    list: ${list}(first: 100, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) {
      pageInfo { hasNextPage endCursor } nodes { number updatedAt ${FIELDS[list]} }
    }
  }
}`;

async function listSince(github: GitHub, name: keyof typeof FIELDS, since: Date): Promise<Listed[]> {
  const recent: Listed[] = [];
  let after: string | undefined;
  while (true) {
    const { list } = await query<{ list: Nodes<Listed> }>(github, activity(name), { after });
    const fresh = list.nodes.filter(({ updatedAt }) => new Date(updatedAt) >= since);
    recent.push(...fresh);
    if (fresh.length < list.nodes.length || !list.pageInfo?.hasNextPage) return recent;
    after = list.pageInfo.endCursor;
  }
}

function mayInclude(authors: Authors | undefined, account: string): boolean {
  if (!authors) return false;
  const isCutShort = authors.nodes.length < authors.totalCount;
  return isCutShort || authors.nodes.some(({ author }) => loginOf(author).toLowerCase() === account.toLowerCase());
}

/** The numbers of the issues and pull requests that were active since then, and on which an account may have written. */
export async function conversationsWith(github: GitHub, account: string, since: Date): Promise<number[]> {
  const lists = await Promise.all([listSince(github, "pullRequests", since), listSince(github, "issues", since)]);
  return lists
    .flat()
    .filter(({ comments, reviews }) => mayInclude(comments, account) || mayInclude(reviews, account))
    .map(({ number }) => number);
}
