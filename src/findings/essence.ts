// What is left of code without its comments and its layout, so that neither can pass for a fix.

export const PROSE =
  /\.(md|markdown|rst|adoc)$|(^|\/)(README|CHANGELOG|CHANGES|LICENSE|NOTICE|AUTHORS)(\.txt)?$|(^|\/)docs?\/.*\.txt$/i;

const STRING = /(?<!\\)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`)/;
const HASH = /(?<!\S)#(?!!).*/;
const DOCSTRING = /(?<=^|:\r?\n\s{0,80})(?:"""[\s\S]*?"""|'''[\s\S]*?''')/;
const SLASHES = /(?<![:\\])\/\/.*/;
/** Not the end of a path or a pattern, as in `dist/*`. */
const BLOCK = /(?<![\w\\/*.])\/\*[\s\S]*?(?:\*\/|$)/;

/** Where spacing is not free, as in a shell, a space can be the whole bug. */
type Syntax = { paths: RegExp; comments: RegExp[]; freeSpacing: boolean; quotesDiffer?: boolean };

const SYNTAXES: Syntax[] = [
  { paths: PROSE, comments: [], freeSpacing: false },
  {
    paths: /\.([cm]?[jt]sx?|java|kts?|go|[ch](c|pp)?|cs|rs|swift|scala|dart|s?css|jsonc?|proto|groovy|gradle)$/i,
    comments: [SLASHES, BLOCK],
    freeSpacing: true,
  },
  { paths: /\.(php|tf|hcl)$/i, comments: [SLASHES, HASH, BLOCK], freeSpacing: true },
  { paths: /\.(sql|lua|hs)$/i, comments: [/--.*/, BLOCK], freeSpacing: true, quotesDiffer: true },
  { paths: /\.(ini|cfg|conf|clj|lisp|el|asm)$/i, comments: [HASH, /(?<!\S);.*/], freeSpacing: false },
  { paths: /\.(pyi?|rb|exs?)$/i, comments: [/#.*/, DOCSTRING], freeSpacing: true },
  { paths: /\.(html?|xml|vue|svelte)$/i, comments: [/<!--[\s\S]*?(?:-->|$)/, SLASHES, BLOCK], freeSpacing: true },
  { paths: /^/, comments: [HASH, /(?<!\S)\/\/.*/, /(?<!\S)\/\*\s[\s\S]*?(?:\*\/|$)/], freeSpacing: false },
];

/** The kind of quotes matters only around what could be expanded. */
const plainString = (literal: string): string => (/[${]/.test(literal) ? literal : `"${literal.slice(1, -1)}"`);

/** What formatters add and remove: trailing commas, closing semicolons, and the brackets of a lone parameter. */
function withoutLayout(code: string): string {
  const lines = code.split("\n").map((line) => {
    // After a condition, a semicolon is an empty body.
    const isEmptyBody = /^\s*(if|for|while)\b.*\);\s*$/.test(line);
    return isEmptyBody ? line : line.replace(/;\s*$/, "");
  });
  return lines
    .join("\n")
    .replace(/,[^\S\n]*(?:\n\s*(?=[)\]}])|\n?$)/g, "")
    .replace(/\s+/g, "")
    .replace(/\((\w+)\)=>/g, "$1=>");
}

export function essenceOf(path: string, text: string, { keepsComments = false } = {}): string {
  const { comments, freeSpacing, quotesDiffer } = SYNTAXES.find(({ paths }) => paths.test(path)) as Syntax;
  // Strings are matched too, so that a comment's mark inside one is left alone.
  const anyComment = comments.map(({ source }) => source).join("|") || "(?!)";
  const tokens = new RegExp(`(${anyComment})|${STRING.source}`, "g");
  const code = text.replace(tokens, (token, comment) => {
    if (comment !== undefined) return keepsComments ? comment : "";
    // A space inside a string is no layout.
    return (quotesDiffer ? token : plainString(token)).replaceAll(" ", "␣");
  });
  return freeSpacing ? withoutLayout(code) : code.replace(/\s+/g, " ").trim();
}
