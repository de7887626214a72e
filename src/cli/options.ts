import { parseArgs } from "node:util";
import { Failure } from "../common/failure.ts";
import { nearMiss } from "../common/names.ts";
import { CLAUDE_PROVIDERS } from "../model/settings.ts";

type Option = {
  about: string;
  /** What its value looks like. A switch has neither this nor `choices`. */
  hint?: string;
  choices?: readonly string[];
};

export const OPTIONS = {
  base: { hint: "REF", about: "Review against this, not the default branch" },
  committed: { about: "Leave out uncommitted work; nothing to review is then no failure" },
  diff: { hint: "FILE", about: "Review a saved diff; - reads standard input" },
  on: { hint: "URL", about: "Read this pull request or issue on GitHub" },
  post: { about: "With --on, post the verdict there" },
  "fail-on": { choices: ["blocker", "concern"], about: "Exit 2 on such a finding or worse, and 1 when unreviewed" },
  format: { choices: ["text", "json", "sarif"], about: "How to print the result" },
  json: { about: "Print the result as JSON" },
  account: { hint: "LOGIN", about: "Believe this account's records, not those of github-actions[bot]" },
  since: { hint: "30d", about: "Count from this long ago" },
  repo: { hint: "OWNER/REPO", about: "This repository, not the checkout's" },
  auto: { about: "Review every pull request" },
  gate: { about: "Write the commit status council/review, which fails on a blocker" },
  provider: { choices: CLAUDE_PROVIDERS, about: "Where Claude runs" },
  live: { about: "Also send Council's real schemas to each model, for about a cent" },
} as const satisfies Record<string, Option>;

export type OptionName = keyof typeof OPTIONS;

type ValueOf<T> = T extends { choices: readonly (infer Choice)[] }
  ? Choice
  : T extends { hint: string }
    ? string
    : true;
export type Options = { [Name in OptionName]?: ValueOf<(typeof OPTIONS)[Name]> };

/** What one subcommand accepts. `flags` are those of a comment, which are left among the words. */
export type Accepted = { command: string; options: readonly OptionName[]; flags: string[] };

export function hintOf(name: OptionName): string | undefined {
  const { hint, choices }: Option = OPTIONS[name];
  return hint ?? choices?.join("|");
}

function optionValue(name: OptionName, typed: string | undefined): string | true {
  const hint = hintOf(name);
  if (!hint) {
    if (typed !== undefined) throw new Failure(`--${name} takes no value.`, `Type it as --${name}, or leave it out.`);
    return true;
  }
  const example = `Type it like --${name} ${hint}.`;
  if (!typed || typed.startsWith("--")) throw new Failure(`--${name} needs a value.`, example);
  const { choices }: Option = OPTIONS[name];
  if (!choices) return typed;
  const choice = choices.find((each) => [each, `${each}s`].includes(typed.toLowerCase()));
  if (!choice) throw new Failure(`--${name} does not know "${typed}".`, example);
  return choice;
}

/** A sentence in quotes, a negative number and a bare dash are no options. A word processor's dash starts one. */
const LIKE_AN_OPTION = /^(--?|[—–]-?)([a-z][\w-]*)(?:=|$)/i;

function refuseUnknownOption(word: string, { command, options, flags }: Accepted): void {
  const [, dashes = "", typed] = LIKE_AN_OPTION.exec(word) ?? [];
  if (!typed) return;
  const name = typed.toLowerCase();
  if (dashes !== "-" && flags.includes(name)) return;
  const known = [...options, ...flags];
  const meant = name.length > 1 && known.length > 0 ? nearMiss(name, known) : undefined;
  const asTopic = flags.length > 0 ? " If it is part of the topic, put the topic in quotes." : "";
  throw new Failure(
    `\`${command}\` has no option ${dashes}${typed}.`,
    meant ? `Did you mean --${meant}?` : `See \`${command} --help\`.${asTopic}`,
  );
}

export function tokensOf(args: string[], names: readonly OptionName[] = Object.keys(OPTIONS) as OptionName[]) {
  const types = names.map((name) => [name, { type: hintOf(name) ? "string" : "boolean" }]);
  return parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens;
}

/** Takes out a subcommand's options, and gives the words that are left. All that follows `--` is words. */
export function readOptions(args: string[], accepted: Accepted): { options: Options; words: string[] } {
  const tokens = tokensOf(args, accepted.options);
  const end = tokens.find(({ kind }) => kind === "option-terminator")?.index ?? args.length;

  const options: Record<string, string | true> = {};
  const taken = new Set<number>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const name = accepted.options.find((each) => each === token.name);
    if (!name) continue;
    options[name] = optionValue(name, token.value);
    taken.add(token.index);
    if (token.inlineValue === false) taken.add(token.index + 1);
  }

  const words = args.slice(0, end).filter((_, index) => !taken.has(index));
  for (const word of words) refuseUnknownOption(word, accepted);
  return { options, words: [...words, ...args.slice(end + 1)] };
}
