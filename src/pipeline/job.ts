import type { Config } from "../config/schema.ts";
import { EFFORTS } from "../modes/flags.ts";
import { type Command, flagsOf, modeOf } from "./3-select-mode.ts";

/** Every default panel has these, and one more. */
const USUAL_SEATS = ["reviewer", "skeptic"];
const USUAL_SIZE = 3;

/** One command for a mode to carry out. */
export type Job = {
  /** Names its journal, its record and its verdict. */
  run: string;
  command: Command;
  by: string;
  at: string;
  /** A label or `auto` started it, with a command from the config. */
  auto: boolean;
  /** `auto` started it for someone without write access. */
  forOutsider?: boolean;
  commentId?: number | undefined;
  /** The first comment of the review thread in which it was typed. */
  under?: number | undefined;
};

function hasWeakerPanel(command: Command, config: Config): boolean {
  const { seats, deep } = flagsOf(command);
  if (config.seats) {
    // A deep seat that is not on the panel takes another's place.
    if (!seats) return deep !== undefined && !config.seats.includes(deep);
    return !config.seats.every((seat) => seats.includes(seat));
  }
  return seats !== undefined && (seats.length < USUAL_SIZE || !USUAL_SEATS.every((seat) => seats.includes(seat)));
}

/** Whether the asker chose what the run looks at, or how hard. Such a run can add findings, but cannot pass a change. */
export function isSteered({ command, auto }: Job, config: Config): boolean {
  if (auto) return false;
  const { effort = config.effort } = flagsOf(command);
  const hasLessEffort = EFFORTS.indexOf(effort) < EFFORTS.indexOf(config.effort);
  return !modeOf(command).rolling || command.topic !== "" || hasLessEffort || hasWeakerPanel(command, config);
}
