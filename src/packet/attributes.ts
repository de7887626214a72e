import type { Ignore } from "ignore";
import { unique } from "../common/lists.ts";
import { folderOf, foldersAbove } from "../common/paths.ts";
import { splitLines } from "../common/text.ts";
import { gitRules } from "./patterns.ts";
import type { Code } from "./ports.ts";

/** Whether the maintainers call a path generated. Nothing if they do not say. */
export type MarkedGenerated = (path: string) => boolean | undefined;

type Rule = { pattern: Ignore; generated: boolean };
type Line = { pattern: string; attributes: string[] };

const LINE = /^\s*(?:"((?:\\.|[^"\\])*)"|(\S+))(.*)/;
const MACRO = "[attr]";

function parseLine(line: string): Line {
  const [, quoted, bare = "", rest = ""] = LINE.exec(line) ?? [];
  return { pattern: quoted ?? bare, attributes: rest.trim().split(/\s+/) };
}

/** Unlike in `.gitignore`, a pattern that matches a folder says nothing about the files in it. */
const filePattern = (pattern: string): Ignore => gitRules([pattern, "!*/"]);

function rulesIn(lines: Line[], macros: Map<string, string[]>): Rule[] {
  return lines.flatMap(({ pattern, attributes }) => {
    const expanded = attributes.flatMap((each) => macros.get(`${MACRO}${each}`) ?? each);
    const attribute = expanded.findLast((each) => /^[-!]?linguist-generated(=|$)/.test(each));
    // Git skips a negative pattern, as it does a comment.
    if (!attribute || /^[#!]/.test(pattern) || pattern.startsWith(MACRO)) return [];
    return { pattern: filePattern(pattern), generated: !/^[-!]|=false$/.test(attribute) };
  });
}

/** `linguist-generated`, from `.gitattributes` files. The last rule of the innermost file that has one wins. */
export function linguist(files: Map<string, string>): MarkedGenerated {
  const linesOf = (file: string): Line[] => splitLines(files.get(file) ?? "").map(parseLine);
  // Only the top file can define a macro.
  const macros = new Map(linesOf(".gitattributes").map(({ pattern, attributes }) => [pattern, attributes]));
  const byFolder = new Map([...files.keys()].map((file) => [folderOf(file), rulesIn(linesOf(file), macros)]));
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
