import { parseArgs } from "node:util";
import type { Typed } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import { nearMiss } from "../common/names.ts";

export const OPTIONS = {
  base: { type: "string", hint: "REF", about: "Review against this, not the default branch" },
  diff: { type: "string", hint: "FILE", about: "Review a saved diff; - reads standard input" },
  on: { type: "string", hint: "URL", about: "Read a pull request or an issue on GitHub" },
  post: { type: "boolean", hint: "", about: "With --on, post the verdict there" },
  json: { type: "boolean", hint: "", about: "Print the report as JSON" },
} as const;

export type Options = { base?: string; diff?: string; on?: string; post?: boolean; json?: boolean };

/** Takes out the terminal's own options. The rest is read like a comment, so both accept the same. */
export function readArguments(args: string[]): { options: Options; typed: Typed } {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const options: Record<string, string | boolean> = {};
  const taken = new Set<number>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, value, index, inlineValue } = token;
    if (!Object.hasOwn(OPTIONS, name)) {
      const meant = name.length > 2 && nearMiss(name, Object.keys(OPTIONS));
      if (meant) throw new Failure(`There is no option --${name}.`, `Did you mean --${meant}?`);
      continue;
    }
    const { type, hint } = OPTIONS[name as keyof Options];
    if (type === "string" && (!value || value.startsWith("--")))
      throw new Failure(`--${name} needs a value.`, `Type it like --${name} ${hint}.`);
    options[name] = type === "string" ? (value as string) : true;
    taken.add(index).add(type === "string" && !inlineValue ? index + 1 : index);
  }
  if (options.post && !options.on) throw new Failure("--post needs somewhere to post.", "Add --on URL.");
  if (options.on && (options.base || options.diff))
    throw new Failure("--on reads the change from GitHub.", "Leave out --base and --diff.");

  const words = args.filter((_, index) => !taken.has(index));
  const verb = words[0] === "huddle" || words[0] === "6hats" ? (words.shift() as Typed["verb"]) : "council";
  // The shell has removed the quotes that kept a list with spaces together.
  const rest = words.map((word, index) =>
    /^--(lenses|seats|hats|skip)$/.test(words[index - 1] ?? "") && word.includes(" ")
      ? `"${word}"`
      : word.replace(/^(--\w+=)(.* .*)$/, '$1"$2"'),
  );
  return { options, typed: { verb, rest: ` ${rest.join(" ")}` } };
}
