import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Dissent } from "../../report/report.ts";
import { dissentFromResult } from "../../rounds/followed.ts";
import { objectionOf } from "../../rounds/stances.ts";
import type { Input } from "../mode.ts";
import type { Draft } from "./draft.ts";

type Earlier = NonNullable<Input["earlier"]>;

const isSame = (a: Pick<Dissent, "seat" | "words">, b: Pick<Dissent, "seat" | "words">): boolean =>
  a.seat === b.seat && a.words === b.words;

const idAt = (index: number): string => `O${index + 1}`;

/** What the verdict logged besides the seats' stances, such as the contrarian's case. A concession objects to nothing. */
function objectionsIn({ dissent, stands = [] }: Earlier): Dissent[] {
  const stances = stands.map(objectionOf);
  return dissent.filter((entry) => !entry.fromDebate && !stances.some((stance) => isSame(stance, entry)));
}

/** The last verdict, and each view in it that the decision may go against. */
export function describeEarlier(earlier: Earlier): string {
  const { text, stands = [] } = earlier;
  return paragraphs(
    tagged("earlier_verdict", text),
    ...stands.map(({ stance, position }) => tagged("position", position || stance, { stance })),
    ...objectionsIn(earlier).map(({ words }, index) => tagged("objection", words, { id: idAt(index) })),
  );
}

/** Every seat's stance, as if overruled. The chair's reason is kept only where the chair had overruled it too. */
function stancesIn({ dissent, stands = [] }: Earlier): Dissent[] {
  return stands.map(objectionOf).map((stance) => {
    const logged = dissent.find((entry) => isSame(entry, stance) && entry.fate === "overruled");
    return logged ?? { ...stance, fate: "overruled", why: "" };
  });
}

/** Posted text is escaped, so a quote of it is compared by its letters and digits. */
const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** A record of release 0.1.0 has no stances. The chair quotes them from the verdict, and code checks each quote. */
function quotedStances({ text, stands }: Earlier, { overruled }: Draft): Dissent[] {
  if (stands) return [];
  const isPosted = (words: string): boolean => letters(words) !== "" && letters(text).includes(letters(words));
  return overruled
    .filter(({ seat, quote }) => isPosted(seat) && isPosted(quote))
    .map(({ seat, quote }) => ({ seat, words: quote, fate: "overruled", why: "" }));
}

/** Who disagreed with what was decided, whichever side the verdict had taken. */
export function dissentFromDecision(earlier: Earlier, answer: Draft): Dissent[] {
  const objections = objectionsIn(earlier).filter((_, index) => !answer.supporting.includes(idAt(index)));
  const isListed = ({ seat, words }: Dissent): boolean =>
    objections.some((entry) => entry.seat === seat && letters(entry.words).includes(letters(words)));
  return [
    ...dissentFromResult(stancesIn(earlier), earlier.stands ?? [], answer.follows),
    ...quotedStances(earlier, answer).filter((entry) => !isListed(entry)),
    ...objections,
  ];
}

/** Without the chair nobody can tell which views the decision goes against, so all are kept and none is called dissent. */
export const allViews = (earlier: Earlier): string[] =>
  [...(earlier.stands ?? []).map(objectionOf), ...objectionsIn(earlier)].map(attributed);

export const attributed = ({ seat, words }: Pick<Dissent, "seat" | "words">): string => `${seat}: ${words}`;
