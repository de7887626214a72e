import { findCommand, type Typed } from "../command/find.ts";
import { explain } from "../common/failure.ts";
import { slug } from "../common/names.ts";
import { type Mistake, parseConfig } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import type { Place } from "../modes/table.ts";
import { type Command, commandFrom } from "./3-select-mode.ts";

import { modelMistakesIn, personasOf } from "./seat-models.ts";

export const readCommand = (typed: Typed, config: Config, place: Place): Command =>
  commandFrom(typed, Object.keys(personasOf(config)), place);

/** Label, in lower case, to the command that it runs. */
export function labelsOf({ labels }: Config): Map<string, string> {
  const all = Object.entries({ council: "/council", huddle: "/huddle", ...labels });
  const commands = new Map(all.map(([name, command]) => [name.toLowerCase(), command]));
  return new Map(
    [...commands].flatMap(([name, command]) => (slug(command) === "off" ? [] : [[name, command.replace(/^\/?/, "/")]])),
  );
}

function mistakesIn(config: Config): Mistake[] {
  const mistakes = modelMistakesIn(config);
  for (const name of Object.keys(config.labels)) {
    const text = labelsOf(config).get(name.toLowerCase());
    const typed = text && findCommand(text);
    try {
      if (typed) readCommand(typed, config, "issue");
      else if (text)
        mistakes.push({ path: ["labels", name], message: "must be a command, such as `/council --debate`." });
    } catch (error) {
      mistakes.push({
        path: ["labels", name],
        message: `is not a valid command. ${Object.values(explain(error)).join(" ")}`,
      });
    }
  }
  return mistakes;
}

export const loadConfig = (text: string | undefined): Config => parseConfig(text, mistakesIn);
