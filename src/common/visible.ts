import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { dropInvisible, showInvisible } from "./invisible.ts";
import { untangled } from "./untangled.ts";

/** A stretch of the source, and what a reader sees in its place. */
type Edit = { from: number; to: number; shown: string };
type Page = { source: string; usedFootnotes: Set<string>; keepsBareTags: boolean };

/** Without one of these, Markdown hides nothing and holds no code. */
const MAY_HIDE = /[<[|&]|```|~~~|[^\t\n -~]/;
/** Emphasis hides nothing, and takes the parser quadratic time. */
const parsing = {
  extensions: [gfm(), { disable: { null: ["attention", "strikethrough"] } }],
  mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
};

/** A comment, a declaration or a tag, as a browser reads them: one that is never closed takes the rest. */
const MARKUP = /<!--(?:-?>|.*?(?:--!?>|$))|<[!?][^>]*>?|<\/?[a-z](?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*>?|<\/[^>]*>?/gis;
/** GitHub shows these tags as text. */
const ESCAPED_TAG = /^<\/?(title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>]/i;
const CONVERSATION_URL = /^https:\/\/[\w.-]+\/[\w.-]+\/[\w.-]+\/(pull|issues)\/\d+$/;
const LAST_CODE_POINT = 0x10ffff;
const IMAGE = "[image]";

function shownOfMarkup(markup: string, page: Page): string {
  if (ESCAPED_TAG.test(markup)) return `<${shownOfHtml(markup.slice(1).replaceAll(/<(?=\/?[a-z])/gi, "< "), page)}`;
  if (page.keepsBareTags && /^<\/?\w+>$/.test(markup)) return markup;
  if (/^<img\b/i.test(markup)) return IMAGE;
  return /^<(br|\/(p|div|li|t[dhr]|h\d|summary))\b/i.test(markup) ? " " : "";
}

const shownOfHtml = (html: string, page: Page): string => html.replace(MARKUP, (markup) => shownOfMarkup(markup, page));

/** A comment or a quoted attribute that is left open hides the Markdown after it too. */
function staysOpen(html: string): boolean {
  const last = html.match(MARKUP)?.at(-1) ?? "";
  if (last.startsWith("<!--")) return !/--!?>$/.test(last);
  return /=\s*["']/.test(last.replace(/=\s*("[^"]*"|'[^']*')/g, ""));
}

/** The parser leaves character references in HTML as they are, and one can spell an invisible character. */
function proseOf(html: string): string {
  const decoded = html.replace(/&#(x[\da-f]+|\d+);?/gi, (_, digits) => {
    return String.fromCodePoint(Math.min(Number(`0${digits}`), LAST_CODE_POINT));
  });
  return dropInvisible(decoded.replace(/\p{Surrogate}/gu, ""));
}

const startOf = (node: Nodes): number => node.position?.start.offset ?? 0;
const endOf = (node: Nodes): number => node.position?.end.offset ?? 0;
const descendants = (node: Nodes): Nodes[] =>
  "children" in node ? [node, ...node.children.flatMap(descendants)] : [node];

function editsOf(node: Nodes, page: Page): Edit[] {
  const [from, to] = [startOf(node), endOf(node)];
  const source = page.source.slice(from, to);
  const becomes = (shown: string): Edit[] => [{ from, to, shown }];
  const within = (nodes: Nodes[]): Edit[] => nodes.flatMap((child) => editsOf(child, page));
  switch (node.type) {
    case "text":
      // A character reference can spell an invisible character.
      return source.includes("&") ? becomes(dropInvisible(node.value)) : [];
    case "inlineCode":
      return becomes(showInvisible(source));
    case "code":
      // Of the words after a fence, only the language shows, as colours.
      return becomes(showInvisible(source.replace(/^((?:`{3,}|~{3,}) ?(?:[\w+#-]{1,16}(?!\S))?).*/, "$1")));
    case "html":
      return [{ from, to: staysOpen(source) ? page.source.length : to, shown: proseOf(shownOfHtml(source, page)) }];
    case "image":
    case "imageReference":
      return becomes(IMAGE);
    case "definition":
      return becomes("");
    case "footnoteDefinition":
      return page.usedFootnotes.has(node.identifier) ? within(node.children) : becomes("");
    case "link":
    case "linkReference": {
      if (!source.startsWith("[")) return [];
      const last = node.children.at(-1);
      const target = "url" in node && last && CONVERSATION_URL.test(node.url) ? ` (${node.url})` : "";
      const labelEnd = last ? endOf(last) : from + 1;
      return [{ from, to: from + 1, shown: "" }, ...within(node.children), { from: labelEnd, to, shown: target }];
    }
    case "table": {
      const columns = node.align?.length ?? 0;
      return node.children.flatMap((row) => {
        const surplus = row.children[columns];
        const edits = within(row.children.slice(0, columns));
        return surplus ? [...edits, { from: startOf(surplus), to: endOf(row), shown: "|" }] : edits;
      });
    }
    default:
      return "children" in node ? within(node.children) : [];
  }
}

/** Only the text itself can call a footnote up, or footnotes could call each other. */
function usedFootnotes({ children }: Root): Set<string> {
  const nodes = children.filter(({ type }) => type !== "footnoteDefinition").flatMap(descendants);
  return new Set(nodes.flatMap((node) => (node.type === "footnoteReference" ? node.identifier : [])));
}

/**
 * Markdown as it was written, less all that GitHub does not show. `keepsBareTags` keeps the likes of `Vec<T>`,
 * which GitHub drops though their writer meant them.
 */
export function visible(markdown: string, { keepsBareTags = false } = {}): string {
  const whole = markdown.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
  if (!MAY_HIDE.test(whole)) return whole;
  const source = untangled(whole);
  const tree = fromMarkdown(source, parsing);
  let shown = "";
  let done = 0;
  for (const edit of editsOf(tree, { source, usedFootnotes: usedFootnotes(tree), keepsBareTags })) {
    if (edit.from < done) continue;
    shown += dropInvisible(source.slice(done, edit.from)) + edit.shown;
    done = edit.to;
  }
  return shown + dropInvisible(source.slice(done));
}
