import type { Precedent } from "../common/precedent.ts";
import { paragraphs } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import { termsOf } from "../common/words.ts";
import { describePrecedent } from "../packet/precedents.ts";
import type { Claim } from "./finding.ts";

const MAX_SHOWN = 6;
const MAX_CHARS = 400;
/** Being about the same file counts for as much as the shared words that are needed without it. */
const ENOUGH_WORDS = 3;

const RULES =
  "Maintainers dismissed each <dismissal> on another pull request. If a finding is that same point and their reason holds here too, rule dismissed before. Never do so for a blocker.";

/** The dismissals that bear most on these claims, by path and by words. */
export function dismissalsFor(claims: Claim[], precedents: Precedent[]): Precedent[] {
  const claimed = claims.map(({ path, title, text }) => ({ path, words: termsOf(`${title} ${text}`) }));
  function likeness({ path, title, text }: Precedent): number {
    const words = [...termsOf(`${title} ${text}`)];
    const scores = claimed.map((claim) => {
      const shared = words.filter((word) => claim.words.has(word)).length;
      return claim.path === path ? shared + ENOUGH_WORDS : shared;
    });
    return Math.max(0, ...scores);
  }
  return precedents
    .filter(({ kind }) => kind === "dismissal")
    .map((dismissal) => ({ dismissal, score: likeness(dismissal) }))
    .filter(({ score }) => score >= ENOUGH_WORDS)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SHOWN)
    .map(({ dismissal }) => dismissal);
}

export function dismissalsText(dismissals: Precedent[]): string {
  const elements = dismissals.map((each) => describePrecedent({ ...each, text: clip(each.text, MAX_CHARS) }));
  return paragraphs(...elements, dismissals.length > 0 && RULES);
}
