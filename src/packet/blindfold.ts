import { withoutComments } from "../common/text.ts";
import type { Discussion } from "./ports.ts";

/** Fewer letters than this could match a verdict by chance. */
const TELLING_LENGTH = 24;
/** Inside a sentence, a quote is known by runs of this many words. */
const PHRASE = 4;
/** Without quotation marks it takes this many, or a path or a name that both mention would count. */
const TELLING_WORDS = 6;
const LEFT_OUT = "[quoted from an earlier verdict]";

/** A word, or one character of a script that has no spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]+/gu;
const OPENS_QUOTE = /["“„«「『'‘*_]\s?$/;

type Word = { gist: string; from: number; to: number };

/** Letters and digits alone, since quoting changes markup and wrapping. */
const gistOf = (text: string): string => text.replace(/<[^<>]*>|\]\([^()]*\)|[^\p{L}\p{N}]/gu, "").toLowerCase();

function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].flatMap(({ index, 0: word }) => {
    const gist = gistOf(word);
    return gist ? { gist, from: index + word.search(/[\p{L}\p{N}]/u), to: index + word.length } : [];
  });
}

/** The phrase that starts at each word, as far as there is a whole one. */
const phrasesOf = (words: Word[]): string[] =>
  words.slice(PHRASE - 1).map((_, first) =>
    words
      .slice(first, first + PHRASE)
      .map(({ gist }) => gist)
      .join(" "),
  );

/** When Council first said each phrase that no person had said before it. */
function coinedPhrases(verdicts: Discussion["verdicts"], comments: Discussion["comments"]): Map<string, string> {
  const coined = new Map<string, string>();
  for (const { body, at } of verdicts.toSorted((a, b) => b.at.localeCompare(a.at))) {
    for (const phrase of phrasesOf(wordsOf(body))) coined.set(phrase, at);
  }
  for (const { body, at } of comments) {
    for (const phrase of phrasesOf(wordsOf(body))) if (at < (coined.get(phrase) ?? "")) coined.delete(phrase);
  }
  return coined;
}

/** The stretches of `text` that are made of such phrases. */
function borrowedRuns(
  text: string,
  isBorrowed: (phrase: string) => boolean,
): { from: number; to: number; words: number }[] {
  const words = wordsOf(text);
  const runs: { first: number; last: number }[] = [];
  for (const [first, phrase] of phrasesOf(words).entries()) {
    if (!isBorrowed(phrase)) continue;
    const run = runs.at(-1);
    const last = first + PHRASE - 1;
    if (run && first <= run.last + 1) run.last = last;
    else runs.push({ first, last });
  }
  return runs.map(({ first, last }) => ({
    from: words[first]?.from ?? 0,
    to: words[last]?.to ?? 0,
    words: last - first + 1,
  }));
}

/** When a text was written. The description can be edited at any time, so there only a marked quote is known to be one. */
export type Written = { at?: string; onlyMarkedQuotes?: boolean };

/** Makes the function that removes from a person's text what they took from a verdict posted before it. */
export function blindfold(discussion: Discussion): (text: string, written: Written) => string {
  if (discussion.verdicts.length === 0) return (text) => text;
  const verdicts = discussion.verdicts.map(({ body, at }) => ({ body: withoutComments(body), at }));
  const ours = verdicts.map(({ body, at }) => ({ gist: gistOf(body), at }));
  const theirs = discussion.comments.map(({ body, at }) => ({ gist: gistOf(body), at }));
  const coined = coinedPhrases(verdicts, discussion.comments);

  return (text, { at = "9999", onlyMarkedQuotes = false }) => {
    const isOurLine = (line: string): boolean => {
      const gist = gistOf(line);
      const quoted = /^\s*>/.test(line);
      if (quoted ? !gist : onlyMarkedQuotes || gist.length < TELLING_LENGTH) return false;
      const source = ours.find((verdict) => verdict.at <= at && verdict.gist.includes(gist));
      if (!source) return false;
      return quoted || !theirs.some((comment) => comment.at < source.at && comment.gist.includes(gist));
    };
    const kept = text
      .split("\n")
      .filter((line) => !isOurLine(line))
      .join("\n");

    const wasCoined = (phrase: string): boolean => coined.has(phrase) && (coined.get(phrase) as string) <= at;
    let blind = "";
    let done = 0;
    for (const { from, to, words } of borrowedRuns(kept, wasCoined)) {
      const isMarked = OPENS_QUOTE.test(kept.slice(Math.max(0, from - 2), from));
      if (!isMarked && (onlyMarkedQuotes || words < TELLING_WORDS)) continue;
      blind += kept.slice(done, from) + LEFT_OUT;
      done = to;
    }
    return blind + kept.slice(done);
  };
}
