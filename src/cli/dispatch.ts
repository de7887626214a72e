import { Failure } from "../common/failure.ts";
import { useProxy } from "../common/proxy.ts";
import { findSubcommand, titleOf } from "./commands.ts";
import { readOptions } from "./options.ts";
import { VERSION } from "./version.ts";

/** `council help init` is `council init --help`. "Help me choose" is a topic. */
function asOptions(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === "help" && rest.length <= 1) return [...rest, "--help"];
  return first === "version" && rest.length === 0 ? ["--version"] : args;
}

function hasSwitch(args: string[], ...spellings: string[]): boolean {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.slice(0, end).some((arg) => spellings.includes(arg));
}

async function flagNames(): Promise<string[]> {
  const { directFlagRows, flagRows } = await import("../pipeline/help.ts");
  return [...flagRows(), ...directFlagRows()].map(([flag]) => flag.replace(/^--| .*/g, ""));
}

/** Runs what the arguments ask for, and gives the exit code. A usage error throws before anything is read or spent. */
export async function dispatch(typed: string[]): Promise<number | undefined> {
  const args = asOptions(typed);
  if (hasSwitch(args, "--version", "-v", "-V")) {
    console.log(VERSION);
    return 0;
  }
  const { subcommand, rest } = findSubcommand(args);
  if (hasSwitch(rest, "--help", "-h")) {
    const { usage } = await import("./usage.ts");
    console.log(usage(subcommand));
    return 0;
  }

  const command = titleOf(subcommand);
  const flags = subcommand.verb ? await flagNames() : [];
  const { options, words } = readOptions(rest, { command, options: subcommand.options, flags });
  if (words.length > 0 && !subcommand.verb) {
    throw new Failure(
      `\`${command}\` does not take "${words[0]}".`,
      `See \`${command} --help\`. If this is a topic, put it in quotes.`,
    );
  }
  // The App does this itself, once it has read `.env`.
  if (subcommand.name !== "serve") await useProxy(process.env);
  return subcommand.run(options, words);
}
