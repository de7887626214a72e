import DataLoader from "dataloader";
import pLimit from "p-limit";
import { readEach } from "../common/read-each.ts";
import { type GitHub, query } from "./client.ts";

/** GraphQL requests die after ten seconds, so batches stay small. */
const OBJECTS_PER_QUERY = 150;
const QUERIES_AT_ONCE = 8;

const FIELDS =
  "fragment Fields on GitObject { oid ... on Blob { text isTruncated byteSize } ... on Tree { entries { name mode oid } } }";

/** A file, a folder, or null when there is neither. A binary file has no text. */
type GitObject = {
  oid: string;
  text?: string | null;
  isTruncated?: boolean;
  byteSize?: number;
  entries?: { name: string; mode: number; oid: string }[] | null;
} | null;

export type LoadObject = (commit: string, path: string) => Promise<GitObject>;

function queryFor(count: number): string {
  const names = Array.from({ length: count }, (_, index) => `p${index}`);
  const declared = names.map((name) => `$${name}: String!`).join(", ");
  const fields = names.map((name) => `${name}: object(expression: $${name}) { ...Fields }`).join(" ");
  return `query Objects($owner: String!, $repo: String!, ${declared}) { repository(owner: $owner, name: $repo) { ${fields} } } ${FIELDS}`;
}

/** Whatever is asked for at the same moment shares a request, and nothing is asked for twice. */
export function objectLoader(github: GitHub): LoadObject {
  const limit = pLimit(QUERIES_AT_ONCE);
  async function loadBatch(expressions: readonly string[]): Promise<GitObject[]> {
    const variables = Object.fromEntries(expressions.map((expression, index) => [`p${index}`, expression]));
    const objects = await query<Record<string, GitObject>>(github, queryFor(expressions.length), variables);
    return expressions.map((_, index) => objects[`p${index}`] ?? null);
  }
  const loader = new DataLoader((expressions: readonly string[]) => limit(loadBatch, expressions), {
    maxBatchSize: OBJECTS_PER_QUERY,
  });
  return (commit, path) => loader.load(`${commit}:${path}`);
}

/** The text files among these. GraphQL cuts a long one short, and `readLong` may fetch it whole. */
export async function loadTexts(
  load: LoadObject,
  commit: string,
  paths: string[],
  readLong?: (path: string, bytes: number) => Promise<string | undefined>,
): Promise<Map<string, string>> {
  const objects = new Map(await Promise.all(paths.map(async (path) => [path, await load(commit, path)] as const)));
  return readEach(paths, async (path) => {
    const { text, isTruncated, byteSize = 0 } = objects.get(path) ?? {};
    if (typeof text !== "string") return undefined;
    return isTruncated ? readLong?.(path, byteSize) : text;
  });
}
