import type { Precedent, Recalled } from "../common/precedent.ts";
import { masked } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { describePrecedent } from "../packet/precedents.ts";
import { scoresOf, type Work } from "./relevance.ts";
import type { Memory, Remembered } from "./remembered.ts";

/** Memory adds at most 4,000 tokens to a prompt. The rest of them is for the words that introduce it. */
const MAX_TOKENS = 3500;
/** What a sealed tag adds to one entry. */
const SEAL_TOKENS = 15;
/** One name or word of its title, or two words of its text. */
const LEAST_DECISION_SCORE = 1.5;
const MAX_TEXT = 1200;
const MAX_POINT = 400;
const MAX_REOPEN = 3;

/** `author` and `openedAt` are a pull request's. */
export type Occasion = Work & { author?: string | undefined; openedAt?: string | undefined };

/** Otherwise a writer could excuse their own open change with a rule. */
function isOwnLaterRule({ kind, by, at }: Remembered, { author, openedAt }: Occasion): boolean {
  if (kind !== "rule" || !at || !openedAt) return false;
  return by?.toLowerCase() === author?.toLowerCase() && Date.parse(openedAt) <= Date.parse(at);
}

function shortened(each: Remembered): Remembered {
  const points = (texts?: string[]): string[] | undefined => texts?.map((text) => clip(text, MAX_POINT));
  const reopen = points(each.reopen?.slice(0, MAX_REOPEN));
  return {
    ...each,
    title: clip(each.title, MAX_POINT),
    text: clip(each.text, MAX_TEXT),
    options: each.options?.slice(0, MAX_TEXT),
    dissent: points(each.dissent),
    reopen,
  };
}

function toPrecedent({ id, kind, title, text, url, path, dissent, reopen }: Remembered): Precedent {
  return { id, kind, title, text, url, path, dissent, reopen };
}

/** Those of one kind that bear on the work, best first, and the newest first among equals. */
function ranked(memory: Remembered[], kind: Precedent["kind"], work: Work): Remembered[] {
  const changed = new Set(work.paths);
  const ofKind = memory.filter((each) => each.kind === kind);
  const candidates = kind === "dismissal" ? ofKind.filter(({ path = "" }) => changed.has(path)) : ofKind;
  if (candidates.length === 0) return [];
  const scores = scoresOf(candidates.map(shortened), work);
  const scoreOf = (each: Remembered): number => (each.linked ? Number.MAX_VALUE : (scores.get(each) ?? 0));
  return [...scores.keys()]
    .filter((each) => kind !== "decision" || scoreOf(each) >= LEAST_DECISION_SCORE)
    .sort((a, b) => scoreOf(b) - scoreOf(a) || (b.at ?? "").localeCompare(a.at ?? ""));
}

/** Takes the best of each list in turn, the one that has had least first, so that no kind crowds another out. */
function fillBudget(lists: Remembered[][]): Precedent[] {
  const queues = lists.map((waiting) => ({ waiting: waiting.toReversed(), spent: 0 }));
  const taken: Precedent[] = [];
  let left = MAX_TOKENS;
  while (true) {
    const [queue] = queues.filter(({ waiting }) => waiting.length > 0).sort((a, b) => a.spent - b.spent);
    const next = queue?.waiting.pop();
    if (!queue || !next) return taken;
    const cost = tokensIn(describePrecedent(next)) + SEAL_TOKENS;
    if (cost > left) continue;
    taken.push(toPrecedent(next));
    queue.spent += cost;
    left -= cost;
  }
}

/** What a run is told of the repository's memory. */
export function recall({ remembered, gaps }: Memory, occasion: Occasion): Recalled {
  const applying = remembered.filter((each) => !isOwnLaterRule(each, occasion));
  const kinds = ["decision", "rule", "dismissal"] as const;
  const precedents = fillBudget(kinds.map((kind) => ranked(applying, kind, occasion)));
  return masked({ precedents, incomplete: gaps.length > 0 ? gaps.join(" ") : undefined });
}
