import { getOrCreate } from "../common/get-or-create.ts";
import { showInvisible } from "../common/invisible.ts";
import { maskFile } from "../common/secrets.ts";
import { splitLines } from "../common/text.ts";
import { isNotebook, scriptOf } from "./notebook.ts";
import type { Repository } from "./ports.ts";

/** Code as seats see it is byte for byte the file, but for masked secrets and escaped invisible characters. */
type View = {
  text: string;
  /** The lines that hold an escape, and so differ from the file's. */
  escaped: number[];
};

function viewOf(path: string, content: string): View {
  const source = isNotebook(path) ? (scriptOf(content) ?? content) : content;
  const safe = maskFile(path, source).text;
  const text = showInvisible(safe);
  if (text === safe) return { text, escaped: [] };
  const plain = splitLines(safe);
  return { text, escaped: splitLines(text).flatMap((line, index) => (line === plain[index] ? [] : index + 1)) };
}

/** Throws when the file cannot be read. */
export type ReadView = (revision: string, path: string) => Promise<View>;

/** Masking is slow, and seats look at the same files, so each view is made once. */
export function viewReader(repository: Repository): ReadView {
  const views = new Map<string, View>();
  return async (revision, path) => {
    const content = await repository.read(revision, path);
    return getOrCreate(views, `${revision}:${path}`, () => viewOf(path, content));
  };
}

/** The text files among these, as seats see them. */
export async function readAsSeen(
  repository: Repository,
  revision: string,
  paths: string[],
): Promise<Map<string, string>> {
  const found = await repository.readMany(revision, paths);
  return new Map([...found].map(([path, content]) => [path, viewOf(path, content).text]));
}
