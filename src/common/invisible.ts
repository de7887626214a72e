/** Controls, and what Unicode says to draw as nothing: zero widths, direction marks, fillers, tags and selectors. */
const INVISIBLE = /[^\P{Cc}\t\n\r]|\r(?!\n|$)|[\p{Default_Ignorable_Code_Point}\u2028\u2029\ufff9-\ufffb]/gu;
const PLAIN_ASCII = /^[\t\n -~]*$/;

/** What stands before a joiner or a selector that only shapes an emoji, or the letters of a script that needs one. */
const EMOJI_BEFORE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?$/u;
const JOINING_LETTER_BEFORE = /(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Inherited}\p{DI}])[\p{L}\p{M}]$/u;

/** Whether a reader sees the character at `index` after all, in the shape of its neighbour. */
function shapesNeighbour(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 3), index);
  switch (text[index]) {
    case "\ufe0f":
      return /\p{Extended_Pictographic}$/u.test(before) || text[index + 1] === "\u20e3";
    case "\u200d":
      return EMOJI_BEFORE.test(before) || JOINING_LETTER_BEFORE.test(before);
    case "\u200c":
      return JOINING_LETTER_BEFORE.test(before);
    default:
      return false;
  }
}

function replaceInvisible(text: string, replace: (character: string) => string): string {
  if (PLAIN_ASCII.test(text)) return text;
  return text.replace(INVISIBLE, (character, index) => (shapesNeighbour(text, index) ? character : replace(character)));
}

/** Code with each invisible character as an escape, such as `\u{202e}`. Tabs and line ends stay. */
export const showInvisible = (code: string): string =>
  replaceInvisible(code, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** Prose as a reader sees it. */
export const dropInvisible = (prose: string): string =>
  replaceInvisible(prose, (character) => (/\s/.test(character) && character !== "\ufeff" ? " " : ""));
