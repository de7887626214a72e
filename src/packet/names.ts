import { editsOf, linesMarked } from "../common/diff.ts";
import { unique } from "../common/lists.ts";
import { splitLines } from "../common/text.ts";
import { enclosingFunction } from "./enclosing.ts";
import { riskOf } from "./file-filters.ts";
import type { ShownFile } from "./show-file.ts";

const MAX_NAMES = 15;
const MAX_FILES = 40;
const MAX_EDITS = 30;
const MAX_LINE_CHARS = 200;
/** A shorter name, such as `get`, is everywhere. */
const NAME = /^[A-Za-z_$][\w$]{3,}$/;
const NOT_CODE = /^\s*(\/\/|\/?\*|#|(import|from|using|use|package)\s)/;
const KEYWORDS =
  /^(while|switch|catch|return|function|func|async|await|typeof|super|this|elif|match|require|constructor|__init__|main)$/;

/** After a dot, a plain word such as `push` is most likely the language's own. */
const CALL = /\b(?!(?<=\.)[a-z]+\()[\w$]+(?=\()/g;

const DEFINITIONS = [
  /\b(?:function\*?|def|fn|fun|func(?: \([^)]*\))?|class|struct|interface|trait|enum) ([\w$]+)/,
  /^\s*(?:export )?(?:const |let |var )?(?:[\w$]+\.)*([\w$]+) ?[:=] ?(?:async )?(?:function\b|\([^)]*\)[^=]*=>)/,
  /^\s*(?:(?:public|private|protected|internal|static|override|async) )+(?:[\w<>[\],.?]+ )*([\w$]+) ?\(/,
  /^\s*([\w$]+) ?\([^()"'`]*\)(?:: [^{]+)? \{$/,
];

/** The functions and types that a change touches, and those that its new lines call. */
export type Names = { changed: string[]; called: string[] };

/** The name that a line defines, going by the look of the common languages. */
export function defines(line: string): string | undefined {
  if (line.length > MAX_LINE_CHARS || NOT_CODE.test(line)) return undefined;
  return DEFINITIONS.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
}

/** A plain word, such as `request`, counts only where it is called. */
export const namesIn = (line: string): string[] =>
  NOT_CODE.test(line) ? [] : (line.match(/\b(?![a-z]+\b(?!\())[\w$]+/g) ?? []);

const calledIn = (line: string): string[] =>
  line.length > MAX_LINE_CHARS || NOT_CODE.test(line) ? [] : (line.match(CALL) ?? []);

function changedIn({ hunks, text }: ShownFile): (string | undefined)[] {
  const lines = splitLines(text ?? "");
  return hunks
    .flatMap(editsOf)
    .slice(0, MAX_EDITS)
    .flatMap((edit) => [...edit.removed.map(defines), enclosingFunction(lines, edit.new)?.name.split(".").at(-1)]);
}

/** Longer names first, since they are less likely to have namesakes. */
const best = (names: (string | undefined)[]): string[] =>
  unique(names)
    .filter((name): name is string => name !== undefined && NAME.test(name) && !KEYWORDS.test(name))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_NAMES);

export function namesOf(files: ShownFile[]): Names {
  const code = files.filter(({ path }) => riskOf(path) > 0).slice(0, MAX_FILES);
  const added = code.flatMap(({ hunks }) => linesMarked(hunks, "+"));
  const changed = code.flatMap(changedIn);
  const shown = new Set([...changed, ...added.map(defines)]);
  return { changed: best(changed), called: best(added.flatMap(calledIn).filter((name) => !shown.has(name))) };
}
