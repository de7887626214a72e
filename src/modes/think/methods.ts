import type { Flags } from "../mode.ts";
import { analyze } from "./analyze.ts";
import { brainstorm } from "./brainstorm.ts";
import { decompose } from "./decompose.ts";
import { solve } from "./solve.ts";
import { unstick } from "./unstick.ts";

export const METHODS = { brainstorm, solve, decompose, unstick, analyze };
export type MethodName = keyof typeof METHODS;

export type ThinkFlag = MethodName | "think" | "size" | "team" | "stress" | "debate";
export type ThinkFlags = Pick<Flags, ThinkFlag>;

export const MAX_CHAIN = 3;
const MAX_TEAM = 4;

export const chainOf = (flags: ThinkFlags): MethodName[] =>
  Object.keys(flags).filter((flag): flag is MethodName => flag in METHODS);

function takesSize(name: MethodName, size: number): boolean {
  const [least, most] = METHODS[name].sizes;
  return size >= least && size <= most;
}

/** What to type instead, when these flags make no sense together. */
export function refuseThinking(flags: ThinkFlags): string | undefined {
  const chain = chainOf(flags);
  const { size } = flags;
  if (flags.think && chain.length)
    return `\`--think\` chooses the method itself. Type \`/council --think\` or \`/council --${chain[0]}\`.`;
  if (chain.length > MAX_CHAIN)
    return `A chain has at most ${MAX_CHAIN} methods. Type \`/council --${chain.slice(0, MAX_CHAIN).join(" --")}\`.`;
  if (flags.team && !flags.brainstorm)
    return "Of these methods only a brainstorm has a team. Type `/council --brainstorm --team`, or `/council --team <task>` for an investigation.";
  if (flags.team && size && size > MAX_TEAM)
    return `A brainstorming team has 2 to ${MAX_TEAM} members. Type \`--size ${MAX_TEAM}\`.`;
  if (flags.debate && chain.join() === "analyze")
    return "An analysis has one voice, which cannot debate. Type `/council --analyze --stress` to have it attacked.";
  if (size && !chain.some((name) => takesSize(name, size)))
    return "`--size` takes 2 to 5 with `--brainstorm`, and 3 to 5 with `--solve` or `--unstick`. Type one of those, or leave it out.";
  return undefined;
}
