import type { Typed } from "../command/find.ts";
import { parseCommand } from "../command/parse.ts";
import { digest } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import type { Config } from "../config/schema.ts";
import { type FlagName, type Flags, flagsFor } from "../modes/flags.ts";
import { MODES, type Mode, type ModeName, type Place } from "../modes/table.ts";
import { personasOf } from "./seat-models.ts";

/** Flags are pairs, as their order matters and a database may not keep that of an object's keys. */
export type Command = { mode: ModeName; topic: string; flags: [FlagName, unknown][] };

export const modeOf = ({ mode }: Command): Mode => MODES.find(({ name }) => name === mode) as Mode;

export const flagsOf = ({ flags }: Command): Flags => Object.fromEntries(flags);

export const topicDigest = ({ topic }: Command): string => digest(topic.toLowerCase().replace(/\s+/g, " "));

/** Commands of one kind look for the same things, so a later one can go on from an earlier. */
export function kindOf(command: Command): string {
  const table = flagsFor([]);
  const decisive = command.flags.filter(([name]) => !("incidental" in table[name]));
  return digest(command.mode, topicDigest(command), decisive);
}

const takes = ({ by, accepts }: Mode, flag: FlagName): boolean => by.includes(flag) || accepts.includes(flag);

function fits(mode: Mode, verb: Mode["verb"], flags: FlagName[], place: Place): boolean {
  const isSelected = mode.by.length === 0 || mode.by.some((flag) => flags.includes(flag));
  return mode.verb === verb && (mode.onlyIn ?? place) === place && isSelected;
}

/** A command in which the flag would make sense. */
function exampleWith(flag: FlagName, verb: Mode["verb"]): string {
  const takers = MODES.filter((mode) => takes(mode, flag) && !mode.onlyIn);
  const selectedByIt = takers.findLast(({ by }) => by.includes(flag));
  const mode = (selectedByIt ?? takers.findLast((each) => each.verb === verb) ?? takers.at(-1)) as Mode;
  const selector = mode.by.length > 0 && !selectedByIt ? ` --${mode.by[1] ?? mode.by[0]}` : "";
  const definition = flagsFor([])[flag];
  return `/${mode.verb}${selector} --${flag}${"value" in definition ? ` ${definition.value.hint}` : ""}`;
}

function strayFlag(stray: FlagName, mode: Mode, given: FlagName[]): Failure {
  const selector = given.find((flag) => mode.by.includes(flag));
  const typed = selector ? `/${mode.verb} --${selector}` : `/${mode.verb}`;
  return new Failure(
    `\`--${stray}\` does not go with \`${typed}\`${mode.onlyIn ? ` in a ${mode.onlyIn}` : ""}.`,
    `Leave it out, or type \`${exampleWith(stray, mode.verb)}\`${mode.onlyIn ? " as an ordinary comment" : ""}.`,
  );
}

/** A command that makes no sense throws, with what to type instead. */
export function selectMode(typed: Typed, config: Config, place: Place): Command {
  const { verb, topic, flags } = parseCommand(typed, flagsFor(Object.keys(personasOf(config))));
  const names = Object.keys(flags) as FlagName[];
  const mode = MODES.find((each) => fits(each, verb, names, place)) as Mode;

  const stray = names.find((flag) => !takes(mode, flag));
  if (stray) throw strayFlag(stray, mode, names);
  const refusal = mode.refuse?.(flags as Flags, topic, place);
  if (refusal) throw new Failure(refusal);
  return { mode: mode.name, topic, flags: Object.entries(flags) as Command["flags"] };
}
