import { type GitHub, query } from "./client.ts";

const TEXT = "... on Blob { text }";
const FILES = `... on Tree { entries { name object { ${TEXT} ... on Tree { entries { name object { ${TEXT} } } } } } }`;

type GitObject = { text?: string | null; entries?: { name: string; object: GitObject }[] } | null;

function filesUnder(path: string, object: GitObject): [path: string, text: string][] {
  if (typeof object?.text === "string") return [[path, object.text]];
  return (object?.entries ?? []).flatMap((entry) => filesUnder(`${path}/${entry.name}`, entry.object));
}

/** The text files in some folders and in their own folders, in one request. */
export async function readFolders(github: GitHub, revision: string, folders: string[]): Promise<Map<string, string>> {
  const declared = folders.map((_, index) => `$f${index}: String!`).join(", ");
  const fields = folders.map((_, index) => `f${index}: object(expression: $f${index}) { ${FILES} }`).join(" ");
  const text = `query Folders($owner: String!, $repo: String!, ${declared}) {
    repository(owner: $owner, name: $repo) { ${fields} }
  }`;
  const variables = Object.fromEntries(folders.map((folder, index) => [`f${index}`, `${revision}:${folder}`]));
  const found = await query<Record<string, GitObject>>(github, text, variables);
  return new Map(folders.flatMap((folder, index) => filesUnder(folder, found[`f${index}`] ?? null)));
}
