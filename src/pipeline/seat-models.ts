import { nearest, slug } from "../common/names.ts";
import { capitalised } from "../common/text.ts";
import type { Mistake } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import type { Setup } from "../meeting/types.ts";
import { DEFAULT_MODELS, PRICES, type Price, type Tier } from "../model/catalog.ts";
import type { Persona } from "../modes/mode.ts";
import { PERSONAS } from "../modes/personas.ts";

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

export function modelMistakesIn(config: Config): Mistake[] {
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
  return mistakes;
}
