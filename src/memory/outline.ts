import { splitLines } from "../common/text.ts";

/** A decision is stated well before this. */
const MAX_CHARS = 20_000;
/** Fences, and the comments in which templates explain themselves. */
const NOT_PROSE = /^(```|~~~)[\s\S]*?^\1|<!--[\s\S]*?-->/gm;
const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;
const UNDERLINED_HEADING = /^(\S.*)\n(?:={3,}|-{3,})$/gm;

export type Section = { level: number; heading: string; body: string };

/** A document's sections, in order. Hundreds are read for each review, which is too many for the Markdown parser. */
export function outlineOf(markdown: string): Section[] {
  const lines = splitLines(markdown.slice(0, MAX_CHARS).trimStart());
  const text = lines.map((line) => line.trimEnd()).join("\n");
  const prose = text.replace(FRONT_MATTER, "").replace(UNDERLINED_HEADING, "## $1");
  const hidden = [...prose.matchAll(NOT_PROSE)].map(({ index, 0: found }) => [index, index + found.length] as const);
  const headings = [...prose.matchAll(/^(#{1,6})[^\S\n]+(.*)$/gm)].filter(
    ({ index }) => !hidden.some(([from, to]) => index > from && index < to),
  );
  return headings.map(({ index, 0: line, 1: marks = "", 2: heading = "" }, place) => {
    const body = prose.slice(index + line.length, headings[place + 1]?.index);
    return { level: marks.length, heading: heading.trim(), body: body.replace(/<!--[\s\S]*?-->/g, "").trim() };
  });
}

const USUAL_SECTION = /^\W*(status|context|decision)\W*$/i;

/** The first heading is the title, unless that is in the front matter. */
export const isTitle = (heading: string, level: number, index: number): boolean =>
  index === 0 && (level === 1 || !USUAL_SECTION.test(heading));

/** The text under the first heading that fits, past the title. If it has none of its own, that of its subsections. */
export function sectionOf(outline: Section[], name: RegExp): string {
  const plain = (heading: string): string => heading.replace(/^[\d.*\s]+|[:*]$/g, "").replace(/[:*]{1,2}$/, "");
  const start = outline.findIndex(
    ({ heading, level }, index) => !isTitle(heading, level, index) && name.test(plain(heading)),
  );
  const section = outline[start];
  if (!section || section.body) return section?.body ?? "";
  const after = outline.slice(start + 1);
  const end = after.findIndex(({ level }) => level <= section.level);
  return after
    .slice(0, end < 0 ? undefined : end)
    .map(({ heading, body }) => `${heading}: ${body}`)
    .join("\n\n");
}

/** The items of a list. Prose is one item. */
export function itemsIn(text: string): string[] {
  const items = [...text.matchAll(/^[-*+] +(.+)$/gm)].map(([, item = ""]) => item);
  return items.length > 0 || text === "" ? items : [text];
}
