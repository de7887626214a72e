import type { Ignore } from "ignore";
import { unique } from "../common/lists.ts";
import { folderOf, foldersAbove } from "../common/paths.ts";
import { splitLines } from "../common/text.ts";
import { gitRules } from "./patterns.ts";
import type { Code } from "./ports.ts";

/** Whether the maintainers call a path generated. Nothing if they do not say. */
export type MarkedGenerated = (path: string) => boolean | undefined;

type Rule = { pattern: Ignore; generated: boolean };

function rulesIn(text: string): Rule[] {
  return splitLines(text).flatMap((line) => {
    const [pattern = "", ...attributes] = line.trim().split(/\s+/);
    const attribute = attributes.findLast((each) => /^[-!]?linguist-generated(=|$)/.test(each));
    if (!attribute || pattern.startsWith("#")) return [];
    return { pattern: gitRules([pattern]), generated: !/^[-!]|=false$/.test(attribute) };
  });
}

/** `linguist-generated`, from `.gitattributes` files. The last rule of the innermost file that has one wins. */
function linguist(files: Map<string, string>): MarkedGenerated {
  const byFolder = new Map([...files].map(([file, text]) => [folderOf(file), rulesIn(text)]));
  const applyingIn = (folder: string, path: string): Rule[] =>
    byFolder.get(folder)?.filter(({ pattern }) => pattern.ignores(path.slice(folder.length))) ?? [];
  return (path) =>
    foldersAbove(path)
      .flatMap((folder) => applyingIn(folder, path))
      .at(-1)?.generated;
}

/** From the default branch, so that a change cannot mark its own files. */
export async function readAttributes({ repository, trusted }: Code, paths: string[]): Promise<MarkedGenerated> {
  const files = unique(paths.flatMap(foldersAbove)).map((folder) => `${folder}.gitattributes`);
  return linguist(await repository.readMany(trusted, files));
}
