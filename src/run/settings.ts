import { findCommand, type Typed } from "../command/find.ts";
import { explain } from "../common/failure.ts";
import { nearest, slug } from "../common/names.ts";
import { capitalised } from "../common/text.ts";
import { type Mistake, parseConfig } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import type { Setup } from "../meeting/types.ts";
import { DEFAULT_MODELS, PRICES, type Price, type Tier } from "../model/prices.ts";
import type { Persona } from "../modes/mode.ts";
import { PERSONAS } from "../modes/personas.ts";
import type { Place } from "../modes/table.ts";
import { type Command, commandFrom } from "./command.ts";

const TIERS = Object.keys(DEFAULT_MODELS) as Tier[];
const RESERVED = ["", "chair", "planner", "lead"];

export function priceOf({ prices }: Pick<Config, "prices">, id: string): Price | undefined {
  if (!Object.hasOwn(prices, id)) return Object.hasOwn(PRICES, id) ? PRICES[id] : undefined;
  const {
    input,
    output,
    cache_write = input * 1.25,
    cache_read = input * 0.1,
  } = prices[id] as Config["prices"][string];
  return { input, output, cacheWrite: cache_write, cacheRead: cache_read };
}

export const modelsOf = (config: Config): Setup["models"] =>
  Object.fromEntries(
    TIERS.map((tier) => {
      const id = config.models[tier] ?? DEFAULT_MODELS[tier];
      return [tier, { id, price: priceOf(config, id) }];
    }),
  ) as Setup["models"];

export const personasOf = ({ personas }: Config): Record<string, Persona> => ({
  ...PERSONAS,
  ...Object.fromEntries(
    Object.entries(personas).map(([name, brief]) => [
      slug(name),
      {
        name: name
          .split(/[-_\s]+/)
          .map(capitalised)
          .join(" "),
        brief,
      },
    ]),
  ),
});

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
  const mistakes: Mistake[] = [];
  for (const tier of TIERS) {
    const id = config.models[tier];
    if (id && !priceOf(config, id)) {
      const message = `names a model with no known price, so no cap could hold. Did you mean \`${nearest(id, Object.keys(PRICES))}\`? If not, add it under \`prices\`.`;
      mistakes.push({ path: ["models", tier], message });
    }
  }
  for (const name of Object.keys(config.personas)) {
    if (RESERVED.includes(slug(name)))
      mistakes.push({ path: ["personas", name], message: "is a name that Council keeps for itself." });
  }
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
