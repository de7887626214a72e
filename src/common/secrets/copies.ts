import { lineBefore, opensText, type Span, type Syntax } from "./place.ts";
import { isRandom } from "./values.ts";

const ENDING = 12;
const LONG_WORD = new RegExp(`\\S{${ENDING},}`, "g");

/** Secrets by their last characters, so that a text is read once however many there are. */
export type Unique = Map<string, string>;

/** The secrets that can be nothing else, wherever they stand. */
export function uniqueAmong(secrets: string[]): Unique {
  const unique = secrets.filter((secret) => isRandom(secret) && !/[\s()[\]{};]/.test(secret));
  return new Map(unique.map((secret) => [secret.slice(-ENDING), secret]));
}

/** Where those secrets stand again. In source that must be a string or a comment: anywhere else it is a name. */
export function copiesOf(unique: Unique, text: string, syntax: Syntax): Span[] {
  if (unique.size === 0) return [];
  const spans: Span[] = [];
  for (const { index, 0: word } of text.matchAll(LONG_WORD)) {
    for (let end = ENDING; end <= word.length; end++) {
      const secret = unique.get(word.slice(end - ENDING, end));
      if (secret && word.endsWith(secret, end)) spans.push({ from: index + end - secret.length, to: index + end });
    }
  }
  return spans.filter(({ from }) => syntax !== "source" || opensText(lineBefore(text, from)));
}
