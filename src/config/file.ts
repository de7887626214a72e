import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { Failure, messageOf } from "../common/failure.ts";

const MAX_CHARS = 100_000;
const MAX_MISTAKES = 5;

export type Path = PropertyKey[];

/** A config file whose YAML is sound. Its settings are not checked yet. */
export type ConfigFile = {
  name: string;
  data: unknown;
  /** The line of the key at `path`, or of its nearest parent, and how many steps of the path the file has. */
  locate(path: Path): { line: number; depth: number };
};

export function mistakeIn(name: string, details: string[]): Failure {
  const shown = details.slice(0, MAX_MISTAKES).join(" ");
  return new Failure(`\`${name}\` has a mistake. ${shown}`, "Correct it on the default branch, then try again.");
}

/** A whole key or value in curly quotes. */
const CURLY_QUOTED = /(?<=(?:^|[:,[-]) *)[“‘]([^“”‘’\n]*)[”’](?= *(?:[:,\]#]|$))/gm;

/** Text that is pasted from a web page or a word processor brings these along. */
const plain = (text: string): string =>
  text
    .replaceAll("\u00a0", " ")
    .replace(/\r\n?/g, "\n")
    .replace(CURLY_QUOTED, (_, inner) => JSON.stringify(inner));

/** A pattern such as `*.md` reads as an alias, and the parser's own words would not help with that. */
function syntaxError(document: Document): { offset: number; message: string } | undefined {
  const aliases: number[] = [];
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) aliases.push(alias.range?.[0] ?? 0);
    },
  });
  const [offset] = aliases;
  if (offset !== undefined) return { offset, message: "a value that starts with `*` needs quotes" };
  const [error] = document.errors;
  return error && { offset: error.pos[0], message: error.message };
}

/** A key with nothing after it, as when all its entries are commented out, sets nothing. */
function dropEmptyKeys(document: Document): void {
  visit(document, { Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined) });
}

function offsetOf(document: Document, path: Path): number | undefined {
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) ? node.range?.[0] : undefined;
}

export function parseFile(name: string, text = ""): ConfigFile {
  if (text.length > MAX_CHARS) throw mistakeIn(name, [`It is over ${MAX_CHARS} characters.`]);
  if (text.trimStart().startsWith("```")) throw mistakeIn(name, ["Remove the code fence that is around it."]);
  const lineCounter = new LineCounter();
  const document = parseDocument(plain(text), { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const error = syntaxError(document);
  if (error) throw mistakeIn(name, [`Line ${lineCounter.linePos(error.offset).line}: ${error.message}.`]);
  dropEmptyKeys(document);

  function locate(path: Path): { line: number; depth: number } {
    if (path.length === 0) return { line: 1, depth: 0 };
    const offset = offsetOf(document, path);
    if (offset === undefined) return locate(path.slice(0, -1));
    return { line: lineCounter.linePos(offset).line, depth: path.length };
  }

  try {
    return { name, data: document.toJS() ?? {}, locate };
  } catch (error) {
    throw mistakeIn(name, [`${messageOf(error)}.`]);
  }
}
