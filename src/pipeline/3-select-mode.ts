import type { Typed } from "../command/find.ts";
import { parseCommand } from "../command/parse.ts";
import { Failure } from "../common/failure.ts";
import type { Flags } from "../modes/mode.ts";
import { flagsFor, MODES, type Mode, type Place } from "../modes/table.ts";

/** Flags are pairs, as their order matters and a database may not keep that of an object's keys. */
export type Command = { mode: string; topic: string; flags: [keyof Flags, unknown][] };

export const modeOf = ({ mode }: Command): Mode => MODES.find(({ name }) => name === mode) as Mode;

export const flagsOf = ({ flags }: Command): Flags => Object.fromEntries(flags);

const takes = ({ by, accepts }: Mode, flag: keyof Flags): boolean => by.includes(flag) || accepts.includes(flag);

/** Picks the mode. A command that makes no sense throws, with what to type instead. */
export function commandFrom(typed: Typed, personas: string[], place: Place): Command {
  const table = flagsFor(personas);
  const { verb, topic, flags } = parseCommand(typed, table);
  const names = Object.keys(flags) as (keyof Flags)[];
  const mode = MODES.find(
    (row) =>
      row.verb === verb &&
      (row.onlyIn ?? place) === place &&
      (row.by.length === 0 || row.by.some((flag) => flag in flags)),
  ) as Mode;

  const stray = names.find((flag) => !takes(mode, flag));
  if (stray) {
    const homes = MODES.filter((row) => takes(row, stray) && !row.onlyIn);
    const home = (homes.findLast(({ by }) => by.includes(stray)) ??
      homes.findLast((row) => row.verb === verb) ??
      homes.at(-1)) as Mode;
    const chosen = names.find((flag) => mode.by.includes(flag));
    const flag = table[stray];
    const value = "value" in flag ? ` ${flag.value.hint}` : "";
    const selector = home.by.length && !home.by.includes(stray) ? ` --${home.by[1] ?? home.by[0]}` : "";
    throw new Failure(
      `\`--${stray}\` does not go with \`/${verb}${chosen ? ` --${chosen}` : ""}\`${mode.onlyIn ? ` in a ${mode.onlyIn}` : ""}.`,
      `Leave it out, or type \`/${home.verb}${selector} --${stray}${value}\`${mode.onlyIn ? " as an ordinary comment" : ""}.`,
    );
  }
  const refusal = mode.refuse?.(flags as Flags, topic, place);
  if (refusal) throw new Failure(refusal);
  return { mode: mode.name, topic, flags: Object.entries(flags) as Command["flags"] };
}
