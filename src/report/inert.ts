import type { Nodes, Parent, PhrasingContent, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown, gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import { gfm } from "micromark-extension-gfm";
import { mapStrings } from "../common/text.ts";
import { isDeeplyNested } from "../common/untangled.ts";

export const ZERO_WIDTH = "\u200b";

/** Parsing takes quadratic time and deep stacks on nested markup, which no honest answer has this much of. */
const TANGLED = /(?:[>*_[\]~+-]\s?){40}/;
const WIDE_ROW = /^(?:[^|\n]*\|){40}/m;
const MAX_MARKS = 600;
const MAX_DEPTH = 24;
/** Escaping alone makes a text at most this many times as long. Padding a table or indenting can go far beyond. */
const MAX_GROWTH = 5;
const PLAIN = /^[\p{L}\p{N} ,.;:'"()/?!%@#·-]*$/u;
const ACTIVE_FENCE = /^(suggestion|mermaid|math|geojson|topojson|stl)/i;

/** Terminal escapes, and the direction overrides that make text read differently from what it is. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\ufdd0]/g;
export const printable = (text: string): string => text.replace(CONTROLS, "");

/** A CI runner obeys `::name` at the start of a line, and `##[name]` or `##vso[name]` anywhere in it. */
const RUNNER_COMMAND = /^[^\S\n\u2028\u2029]*:(?=:)|##(?=(?:vso|teamcity)?\[)/gim;

/** Text for a terminal or a log, with no escape code and no command to a CI runner. Wrap lines first, colour after. */
export const inertLog = (text: string): string => defuseRunnerCommands(printable(text));

/** The same for text that already has our own colours in it. */
export const defuseRunnerCommands = (text: string): string => text.replace(RUNNER_COMMAND, `$&${ZERO_WIDTH}`);

const noMentions = (text: string): string => text.replace(/@(?=[\w-])/g, `@${ZERO_WIDTH}`);

/** Breaks mentions, issue references, bare links and slash commands, without changing how they look. */
const defused = (text: string): string =>
  noMentions(text).replace(/#(?=\d)|gh-(?=\d)|:(?=\/\/)|www(?=\.)|^\s?\/(?=\w)/gim, `$&${ZERO_WIDTH}`);

const text = (value: string): PhrasingContent => ({ type: "text", value: defused(value) });
const span = (value: string): PhrasingContent => ({ type: "inlineCode", value: noMentions(value) });
const paragraph = (...children: PhrasingContent[]): RootContent => ({ type: "paragraph", children });

function rewrite(node: RootContent, parent: Parent): RootContent[] {
  const inner = (): PhrasingContent[] => rewriteAll(node as Parent) as PhrasingContent[];
  switch (node.type) {
    case "text":
      return [text(node.value)];
    case "inlineCode":
      return [span(node.value)];
    case "code":
      return [{ ...node, meta: null, lang: ACTIVE_FENCE.test(node.lang ?? "") ? null : node.lang?.match(/^\w+/)?.[0] }];
    case "html":
      return /^(root|blockquote|listItem)$/.test(parent.type) ? [paragraph(text(node.value))] : [text(node.value)];
    case "link": {
      const [label] = node.children;
      return label?.type === "text" && node.url.endsWith(label.value) ? inner() : [...inner(), text(` (${node.url})`)];
    }
    case "image":
      return [text(`[image: ${node.alt} ${node.url}]`)];
    case "imageReference":
      return [text(`[image: ${node.alt}]`)];
    case "linkReference":
      return inner();
    case "footnoteReference":
      return [text(`[${node.label}]`)];
    case "definition":
      return [paragraph(text(`${node.label}: ${node.url}`))];
    case "footnoteDefinition":
      return [{ type: "blockquote", children: rewriteAll(node) } as RootContent];
    case "heading":
      return [paragraph({ type: "strong", children: inner() })];
    default:
      return ["children" in node ? ({ ...node, children: rewriteAll(node) } as RootContent) : node];
  }
}

/** Neighbouring texts are joined and defused again, as `@` and `name` may have come from two nodes. */
function rewriteAll(parent: Parent): RootContent[] {
  const nodes: RootContent[] = [];
  for (const node of parent.children.flatMap((child) => rewrite(child, parent))) {
    const last = nodes.at(-1);
    if (last?.type === "text" && node.type === "text") last.value = defused(last.value + node.value);
    else nodes.push(node);
  }
  return nodes;
}

// People and models write `~/a`, `\\d`, `&amp;` and `__proto__` without backticks, and mean them as they stand.
const literal = { disable: { null: ["characterEscape", "characterReference"] } };
const parsing = { extensions: [gfm({ singleTilde: false }), literal], mdastExtensions: [gfmFromMarkdown()] };
const UNDERSCORE = "\ufdd0";
const writing = { extensions: [gfmToMarkdown({ tablePipeAlign: false })], bullet: "-" as const };
const write = (node: Nodes): string => toMarkdown(node, writing).trimEnd();

const isTangled = (markdown: string): boolean =>
  TANGLED.test(markdown) ||
  WIDE_ROW.test(markdown) ||
  isDeeplyNested(markdown) ||
  (markdown.match(/[*[\]~>]/g)?.length ?? 0) > MAX_MARKS;

const isDeeperThan = (depth: number, node: Nodes): boolean =>
  depth < 0 || ("children" in node && node.children.some((child) => isDeeperThan(depth - 1, child)));

/** Nothing when the markup is too much to keep. */
function formatted(markdown: string): string | undefined {
  if (isTangled(markdown)) return undefined;
  const parsed = fromMarkdown(markdown.replaceAll("_", UNDERSCORE), parsing);
  if (isDeeperThan(MAX_DEPTH, parsed)) return undefined;
  const tree = markdown.includes("_") ? mapStrings(parsed, (value) => value.replaceAll(UNDERSCORE, "_")) : parsed;
  const written = write({ type: "root", children: rewriteAll(tree) });
  return written.length > MAX_GROWTH * markdown.length + 100 ? undefined : written;
}

/** Others' Markdown with its formatting kept, and nothing that pings, loads, links or stays open. */
export function inert(markdown: string): string {
  const safe = printable(markdown);
  return formatted(safe) ?? write(paragraph(text(safe.replace(/^[ \t]+/gm, ""))));
}

/** The same for a slot inside one of our lines. */
export function inertLine(markdown: string): string {
  const line = printable(markdown).replace(/\s+/g, " ").trim();
  if (PLAIN.test(line) && /^\p{L}|^$/u.test(line)) return defused(line);
  // The first letter keeps the text from opening a list, a heading or a fence.
  const written = inert(`x ${line}`).slice(2);
  return /^(\d+[.)]( |$)|[-+#>=/])/.test(written) ? ZERO_WIDTH + written : written;
}

export const inertSpan = (code: string): string => write(paragraph(span(printable(code).replace(/\s/g, " ") || " ")));

export const inertHtml = (title: string): string =>
  defused(printable(title).replace(/\s+/g, " ")).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Byte for byte, in a fence that the code cannot close. */
export const fenced = (value: string, lang = ""): string => write({ type: "code", lang, value });
