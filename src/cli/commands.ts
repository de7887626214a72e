import type { Verb } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import { nearMiss } from "../common/names.ts";
import { type OptionName, type Options, tokensOf } from "./options.ts";

export type Subcommand = {
  /** Empty for `council` alone. */
  name: string;
  about: string;
  options: OptionName[];
  /** It convenes seats, so it takes a topic and a comment's flags. */
  verb?: "council" | "huddle";
  /** Loads its code only now, and gives the exit code. A server gives none. */
  run(options: Options, words: string[]): Promise<number | undefined>;
};

const MEETING: OptionName[] = ["base", "committed", "diff", "on", "post", "fail-on", "format", "json"];

const meet = async (verb: Verb, options: Options, words: string[]): Promise<number> =>
  (await import("./review.ts")).review(verb, options, words);

export const REVIEW: Subcommand = {
  name: "",
  about: "Review this branch and its uncommitted work, or ask a question",
  options: MEETING,
  verb: "council",
  run: (options, words) => meet("council", options, words),
};

export const SUBCOMMANDS: Subcommand[] = [
  {
    name: "huddle",
    about: "Hold a Six Thinking Hats meeting",
    options: MEETING,
    verb: "huddle",
    run: (options, words) => meet("huddle", options, words),
  },
  {
    name: "6hats",
    about: "Have one seat wear all six hats",
    options: MEETING,
    verb: "huddle",
    run: (options, words) => meet("6hats", options, words),
  },
  {
    name: "findings",
    about: "List a pull request's open findings, with no model call",
    options: ["on", "account", "fail-on", "format", "json"],
    run: async (options) => (await import("./findings.ts")).findings(options),
  },
  {
    name: "stats",
    about: "Add up what Council found and cost in a repository, with no model call",
    options: ["since", "account", "repo", "json"],
    run: async (options) => (await import("./stats.ts")).stats(options),
  },
  {
    name: "init",
    about: "Write the workflow and a config for this repository",
    options: ["auto", "gate", "provider"],
    run: async (options) => (await import("./setup/init.ts")).init(options),
  },
  {
    name: "doctor",
    about: "Check the config, the models, the token and the workflow",
    options: ["live"],
    run: async (options) => (await import("./setup/doctor.ts")).doctor(options),
  },
  {
    name: "serve",
    about: "Start the GitHub App, which takes its settings from the environment",
    options: [],
    async run() {
      // A server starts once, so it can afford to read the maps now. They cover only what is loaded later.
      process.setSourceMapsEnabled(true);
      return (await import("../app/serve.ts")).serve();
    },
  },
];

export const titleOf = ({ name }: Subcommand): string => `council ${name}`.trim();

/**
 * What to type instead, when the first word is a slip. A sentence may well start with "state" or "server", so only
 * a word that stands alone is doubted, or one that is near a subcommand that takes a topic.
 */
function meantBy(word: string, next: string | undefined): string | undefined {
  if (word.startsWith("-")) return undefined;
  const isAlone = next === undefined || next.startsWith("-");
  if (isAlone && word.toLowerCase() === "review") return "council";
  const names = SUBCOMMANDS.filter(({ verb }) => isAlone || verb).map(({ name }) => name);
  const name = nearMiss(word.toLowerCase(), isAlone ? [...names, "help", "version"] : names);
  return name && `council ${name}`;
}

/** In `council --json doctor`, the one word among the options is a subcommand and no topic. */
function withLoneWordFirst(args: string[]): string[] {
  const [word, ...others] = tokensOf(args).filter(({ kind }) => kind !== "option");
  if (word?.kind !== "positional" || others.length > 0) return args;
  const isSubcommand = SUBCOMMANDS.some(({ name }) => name === word.value);
  return isSubcommand ? [word.value, ...args.toSpliced(word.index, 1)] : args;
}

/** The subcommand that the arguments start with, and the arguments that are left for it. */
export function findSubcommand(typed: string[]): { subcommand: Subcommand; rest: string[] } {
  const args = withLoneWordFirst(typed);
  const [first = "", ...rest] = args;
  const subcommand = SUBCOMMANDS.find(({ name }) => name === first);
  if (subcommand) return { subcommand, rest };
  const meant = meantBy(first, rest[0]);
  if (!meant) return { subcommand: REVIEW, rest: args };
  throw new Failure(
    `There is no command \`${first}\`.`,
    `Did you mean \`${meant}\`? If it starts a topic, type \`council -- ${first}\`.`,
  );
}
