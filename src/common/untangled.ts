/** GitHub takes no longer body. */
const MAX_LENGTH = 65_536;
const DEEPLY_NESTED = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]\s]+\]:)){12}/m;
/** Marks that are not closed soon. At each, the parser may read the whole paragraph again. */
const OPEN_MARK =
  /<!--(?![^<]{0,300}-->)|<\?|<![^-]|\]\((?![^\s()]{0,300}\))|\[(?![^[\]]{0,300}\])|\](?<!\[[^[\]]{0,300}\])|``+/g;
const MAX_READING = 2_000_000;
/** The parser's time also grows with the square of the lines in one list, quote or table. */
const MAX_LINES = 2000;

const CUT = "\n\n(The rest is too long or too tangled to read.)";

export const isDeeplyNested = (markdown: string): boolean => DEEPLY_NESTED.test(markdown);

/** About how many steps the parser takes beyond one for each character. Each bracket looks back over the others. */
function readingOf(paragraph: string): number {
  const brackets = paragraph.split("]").length;
  return (paragraph.match(OPEN_MARK)?.length ?? 0) * paragraph.length + brackets ** 2;
}

/** The first lines, as far as they can hide nothing. Often they are the question above a long log. */
function plainStartOf(paragraph: string): string {
  const start = /^(?:[^<[|`\n]{0,2000}\n){0,100}/.exec(paragraph)?.[0] ?? "";
  return isDeeplyNested(start) ? "" : start;
}

/** The paragraphs with which the Markdown starts, as far as they can be parsed quickly. */
export function untangled(markdown: string): string {
  let length = 0;
  let lines = 0;
  let reading = 0;
  for (const paragraph of markdown.split(/(?=\n\n)/)) {
    lines += paragraph.split("\n").length - 1;
    reading += readingOf(paragraph);
    const isTooMuch = length + paragraph.length > MAX_LENGTH || lines > MAX_LINES || reading > MAX_READING;
    if (isTooMuch || isDeeplyNested(paragraph)) {
      const kept = markdown.slice(0, length) + plainStartOf(paragraph);
      return withoutReferences(kept).trimEnd() + CUT;
    }
    length += paragraph.length;
  }
  return markdown;
}

/** Their definitions may be in the part that was cut, and then the parser would take their hidden words for text. */
const withoutReferences = (markdown: string): string => markdown.replace(/!\[[^[\]]*\](?!\()|(?<=\])\[[^[\]]*\]/g, "");
