import { stemmer } from "stemmer";
import { unique } from "./lists.ts";

/** Splits `parseHTTPBody` and `parse_http_body` alike. Scripts with no capitals, and often no spaces, come in runs. */
const WORD = /\p{Lu}?\p{Ll}{2,40}|\p{Lu}{2,40}(?!\p{Ll})|[\p{Lo}\p{Lm}\p{M}]+/gu;
/** Also whole, since prose has `BullMQ` where code has `bullmq`. */
const MIXED_CASE = /\b[A-Z][a-z]{1,20}[A-Z][A-Za-z]{0,20}\b/g;
const UNCASED = /^[\p{Lo}\p{Lm}\p{M}]/u;

/** Words that English, code or a decision record has whatever it is about. */
const EMPTY_WORDS = new Set(
  `about add adr after all also always an and any are as async at await be because been before but by can change chose
  chosen class code const could decide decided decision def default do does each else every export false file fn for
  from func function go had has have here how if import in instead into is it its js just keep let make may md more
  most must never new no none not now null of on once one only option or other our out over per private public rather
  return self should so some src string such test than that the their them then there these they this those through to
  true ts two type until up us use used var via void was we were what when where which while who why will with without
  won would yet you`
    .split(/\s+/)
    .map(stemmer),
);

function termsOfWord(word: string): string[] {
  if (!UNCASED.test(word)) return [stemmer(word)];
  // With no way to tell where its words end, each pair of neighbours stands for one.
  const letters = [...word];
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}

/** The words that say what a text or some code is about, each in one form. */
export function termsOf(text: string): Set<string> {
  const words = [...(text.match(WORD) ?? []), ...(text.match(MIXED_CASE) ?? [])];
  const terms = unique(words).flatMap(termsOfWord);
  return new Set(terms.filter((term) => !EMPTY_WORDS.has(term)));
}
