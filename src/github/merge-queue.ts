import { type GitHub, query } from "./client.ts";
import type { Nodes } from "./conversation-query.ts";

const QUEUE = `query MergeQueue($owner: String!, $repo: String!, $branch: String!) {
  repository(owner: $owner, name: $repo) { mergeQueue(branch: $branch) {
    entries(first: 100) { nodes { position pullRequest { number } } }
  } } }`;

type Entry = { position: number; pullRequest: { number: number } };

/** The pull requests in the merge group that ends with `last`: it, and all that are ahead of it in the queue. */
export async function readMergeGroup(github: GitHub, branch: string, last: number): Promise<number[]> {
  const { mergeQueue } = await query<{ mergeQueue: { entries: Nodes<Entry> } | null }>(github, QUEUE, { branch });
  const entries = mergeQueue?.entries.nodes ?? [];
  const own = entries.find(({ pullRequest }) => pullRequest.number === last);
  const inGroup = entries.filter(({ position }) => own !== undefined && position <= own.position);
  return inGroup.map(({ pullRequest }) => pullRequest.number);
}
