import type { Typed, Verb } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import type { Options } from "./options.ts";
import { formatOf } from "./result.ts";

export function refuseClashes(options: Options): void {
  const { on, post, base, diff, committed } = options;
  if (post && !on) throw new Failure("--post needs somewhere to post.", "Add --on URL.");
  if (on && (base || diff || committed))
    throw new Failure("--on reads the change from GitHub.", "Leave out --base, --committed and --diff.");
  if (diff && committed) throw new Failure("--diff is the whole change.", "Leave out --committed.");
  formatOf(options);
}

const LIST_FLAG = /^--(lenses|seats|hats|skip)$/;

/** The shell has removed the quotes that kept a list with spaces together. */
function requoted(word: string, before = ""): string {
  if (LIST_FLAG.test(before) && word.includes(" ")) return `"${word}"`;
  return word.replace(/^(--\w+=)(.* .*)$/, '$1"$2"');
}

/** The words are read like a comment, so that both accept the same. */
export function asComment(verb: Verb, words: string[]): Typed {
  const rest = words.map((word, index) => requoted(word, words[index - 1]));
  return { verb, rest: ` ${rest.join(" ")}` };
}
