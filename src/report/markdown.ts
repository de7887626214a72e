import { pack, unique } from "../common/lists.ts";
import { fenceAfter } from "../common/text.ts";
import { type Block, folded, type Inline, joined, type Line, md } from "./blocks.ts";
import { fenced, inert, inertHtml, inertLine, inertSpan, printable, ZERO_WIDTH } from "./inert.ts";
import type { Minutes } from "./report.ts";

/** No chunk is longer than this, so that chunks can always be packed into comments. */
const CHUNK = 40_000;
/** Text is made inert a piece at a time. Escaping can make a piece up to five times as long. */
const PIECE = 7000;
const MAX_EDGES = 200;
const LINE_BREAK = "  \n";

export type Style = {
  said?: Minutes["said"];
  /** A terminal cannot fold or draw. */
  terminal?: boolean;
};

const lengthOf = (chunk: string): number => chunk.length + 2;
const slices = (text: string): string[] => text.match(new RegExp(`[^]{1,${PIECE / 2}}`, "gu")) ?? [""];
const piecesOf = (text: string): string[][] =>
  pack(
    text.split("\n").flatMap((line) => (line.length > PIECE ? slices(line) : line)),
    PIECE,
    lengthOf,
  );

/** Splits long prose at line ends, and opens a fence again in the piece that it runs into. */
function prose(text: string): string[] {
  let fence: string | undefined;
  return piecesOf(text).map((lines) => {
    const piece = [...(fence ? [fence] : []), ...lines].join("\n");
    for (const line of lines) fence = fenceAfter(line, fence);
    return inert(piece);
  });
}

function inline(value: Inline): string {
  if (typeof value === "number") return String(value);
  if (typeof value === "string")
    return value.length > PIECE ? slices(value).map(inertLine).join("\n") : inertLine(value);
  if ("code" in value) return inertSpan(value.code.slice(0, PIECE));
  if ("url" in value) return `[${inertLine(value.text)}](${value.url.replace(/[()<>\s]/g, percent)})`;
  return value.markup.map((markup, index) => markup + inline(value.slots[index] ?? "")).join("");
}

const percent = (mark: string): string => `%${mark.charCodeAt(0).toString(16).padStart(2, "0")}`;

/** A line too long for one chunk breaks between the pieces of its slots. */
const lineChunks = (lines: string[]): string[] =>
  pack(lines.join("\n").split("\n"), CHUNK - 2000, lengthOf).map((group) => group.join("\n"));

function table([head = [], ...rows]: Inline[][]): string[] {
  const cell = (value: Inline): string => inline(value).replace(/\\?\|/g, `${ZERO_WIDTH}\\|`).replaceAll("\n", " ");
  const row = (cells: Inline[]): string => `| ${cells.map(cell).join(" | ")} |`;
  const lines = rows.map(row);
  if (lines.some((line) => line.length > PIECE))
    return lineChunks(rows.map((cells) => `- ${inline(joined(cells, " · "))}`));
  const top = [row(head), `|${"---|".repeat(head.length)}`];
  return pack(lines, CHUNK - PIECE, lengthOf).map((group) => [...top, ...group].join("\n"));
}

function graph(edges: [string, string][], style: Style): string[] {
  if (edges.length === 0) return [];
  if (style.terminal || edges.length > MAX_EDGES) return render([{ list: edges.map(([a, b]) => md`${a} → ${b}`) }]);
  const names = unique(edges.flat());
  const nodes = names.map((name, id) => `  n${id}["${name.replace(/[^\p{L}\p{N} .,'-]+/gu, " ").slice(0, 60)}"]`);
  const arrows = edges.map(([from, to]) => `  n${names.indexOf(from)} --> n${names.indexOf(to)}`);
  return [fenced(["graph LR", ...nodes, ...arrows].join("\n"), "mermaid")];
}

function titled({ title, folded, blocks }: Extract<Block, { title: string }>, style: Style): string[] {
  const chunks = render(blocks, style);
  const short = title.slice(0, 200);
  if (chunks.length === 0) return [];
  if (!folded) return [`### ${inertLine(short)}`, ...chunks];
  if (style.terminal) return [`*${inertLine(short)}*`, ...chunks];
  return pack(chunks, CHUNK - 2000, lengthOf).map(
    (group, index) =>
      `<details><summary>${inertHtml(short)}${index ? " (continued)" : ""}</summary>\n\n${group.join("\n\n")}\n\n</details>`,
  );
}

type Words = Minutes["said"][number];

const speaker = ({ seat, tags }: Words): Line => joined([md`**${seat}**`, ...tags.filter(Boolean)], " · ");

export const spoken = (words: Words): Block[] => [speaker(words), words.lead, ...words.rest];

/** Each seat's lead under its name, and then one fold with the reasons of all. */
function round(said: Words[]): Block[] {
  const leads = said.flatMap((words): Block[] => {
    const { lead } = words;
    const isOneLine = typeof lead === "string" && lead.trim() !== "" && !lead.includes("\n");
    return isOneLine ? [joined([speaker(words), lead], LINE_BREAK)] : [speaker(words), lead];
  });
  const reasons = said
    .filter(({ rest }) => render(rest).length > 0)
    .flatMap(({ seat, rest }) => [md`**${seat}**`, ...rest]);
  return [...leads, folded("Their reasons", ...reasons)];
}

function chunksOf(block: Block, style: Style): string[] {
  if (typeof block === "string") return prose(block);
  if ("markup" in block) return lineChunks([inline(block)]);
  if ("table" in block) return table(block.table);
  if ("graph" in block) return graph(block.graph, style);
  if ("title" in block) return titled(block, style);
  if ("listing" in block)
    return block.listing ? piecesOf(printable(block.listing)).map((lines) => fenced(lines.join("\n"))) : [];
  if ("round" in block) return render(round(style.said?.filter((words) => words.round === block.round) ?? []), style);
  const bullet = (index: number): string =>
    ({ numbers: `${index + 1}.`, tasks: "- [ ]", plain: "-" })[block.style ?? "plain"];
  return lineChunks(block.list.map((item, index) => `${bullet(index)} ${inline(item)}`));
}

/** Self-contained chunks of inert Markdown. Empty blocks, and sections of only those, are left out. */
export const render = (blocks: Block[], style: Style = {}): string[] =>
  blocks.flatMap((block) => chunksOf(block, style)).filter(Boolean);

export const toText = (blocks: Block[], style?: Style): string => render(blocks, style).join("\n\n");
