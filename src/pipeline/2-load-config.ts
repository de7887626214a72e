import { readDirect } from "../command/direct.ts";
import { findCommand, type Typed } from "../command/find.ts";
import { explain } from "../common/failure.ts";
import { nearest, slug } from "../common/names.ts";
import { type Parents, resolveConfig } from "../config/extends.ts";
import { type Mistake, parseConfig } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import type { Place } from "../modes/table.ts";
import { modeOf, selectMode } from "./3-select-mode.ts";
import { modelMistakesIn, personasOf } from "./seat-models.ts";

/** A command that the config holds, with or without its slash. */
export const findConfigured = (text: string): Typed | undefined => findCommand(text.replace(/^\/?/, "/"));

/** Label, in lower case, to the command that it runs. */
export function labelCommands({ labels }: Config): Map<string, string> {
  const commands = new Map<string, string>();
  for (const [name, command] of Object.entries({ council: "/council", huddle: "/huddle", ...labels })) {
    if (slug(command) === "off") commands.delete(name.toLowerCase());
    else commands.set(name.toLowerCase(), command);
  }
  return commands;
}

function whyInvalid(text: string, config: Config, place: Place): string | undefined {
  const typed = findConfigured(text);
  if (!typed || readDirect(typed)) return "must be a command, such as `/council --debate`.";
  try {
    const { reviews } = modeOf(selectMode(typed, config, place));
    return place === "pull request" && !reviews ? "must be a command that reviews, such as `/council`." : undefined;
  } catch (error) {
    const { cause, fix } = explain(error);
    return `is not a valid command. ${cause} ${fix}`;
  }
}

/** The mistakes that the schema cannot see. */
function mistakesIn(config: Config): Mistake[] {
  const mistakes = modelMistakesIn(config);
  const add = (path: Mistake["path"], message: string | undefined): void => {
    if (message) mistakes.push({ path, message });
  };
  for (const [name, command] of Object.entries(config.labels)) {
    if (slug(command) !== "off") add(["labels", name], whyInvalid(command, config, "issue"));
  }
  if (config.auto) add(["auto", "command"], whyInvalid(config.auto.command, config, "pull request"));

  const personas = Object.keys(personasOf(config));
  for (const seat of config.seats ?? []) {
    if (!personas.includes(seat))
      add(["seats"], `has no persona called \`${seat}\`. Did you mean \`${nearest(seat, personas)}\`?`);
  }
  return mistakes;
}

/** One file's config, without what it extends. */
export const loadConfig = (text: string | undefined): Config => parseConfig(text, mistakesIn);

/** A repository's config, on top of the one that it extends. */
export const readConfig = (text: string | undefined, parents: Parents): Promise<Config> =>
  resolveConfig(text, parents, mistakesIn);
