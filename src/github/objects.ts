import DataLoader from "dataloader";
import pLimit from "p-limit";
import { type GitHub, query } from "./client.ts";

/** GraphQL requests die after ten seconds, so batches stay small. */
const OBJECTS_PER_QUERY = 150;
const QUERIES_AT_ONCE = 8;

const FIELDS =
  "fragment Fields on GitObject { oid ... on Blob { text isTruncated } ... on Tree { entries { name mode oid } } }";

/** A file, a folder, or null when there is neither. A binary file has no text. */
export type GitObject = {
  oid: string;
  text?: string | null;
  isTruncated?: boolean;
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

/** GraphQL cuts a long file short. */
export const wholeTextOf = (object: GitObject): string | undefined =>
  object?.isTruncated ? undefined : (object?.text ?? undefined);

export async function loadTexts(load: LoadObject, commit: string, paths: string[]): Promise<Map<string, string>> {
  const texts = await Promise.all(paths.map(async (path) => wholeTextOf(await load(commit, path))));
  return new Map(paths.flatMap((path, index) => (texts[index] === undefined ? [] : [[path, texts[index]]])));
}
