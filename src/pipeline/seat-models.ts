import { unique } from "../common/lists.ts";
import { nearest, slug } from "../common/names.ts";
import { capitalised } from "../common/text.ts";
import type { Mistake } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import type { Setup } from "../meeting/types.ts";
import { DEFAULT_MODELS, listPriceOf, PRICES, type Price, type PricedModel, type Tier } from "../model/catalog.ts";
import type { Persona } from "../modes/mode.ts";
import { PERSONAS } from "../modes/personas.ts";
import { PART_TOKENS } from "../packet/parts.ts";

const TIERS = Object.keys(DEFAULT_MODELS) as Tier[];
const RESERVED = ["", "chair", "planner", "lead"];

/** The rest of a model's context is for the instructions, the overview, lookups and the answer. */
const PART_SHARE = 0.35;

const entryOf = <T>(table: Record<string, T>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

export function priceOf({ prices }: Pick<Config, "prices">, id: string): Price | undefined {
  const stated = entryOf(prices, id);
  if (!stated) return listPriceOf(id);
  const { input, output, cache_write = input * 1.25, cache_read = input * 0.1 } = stated;
  return { input, output, cacheWrite: cache_write, cacheRead: cache_read };
}

/** A persona can name a tier in place of a model. */
function idOf({ models }: Config, name: string): string {
  const tier = TIERS.find((each) => each === name);
  return tier ? (models[tier] ?? DEFAULT_MODELS[tier]) : name;
}

const namesIn = ({ personas }: Config): string[] => [
  ...TIERS,
  ...Object.values(personas).flatMap(({ model }) => model ?? []),
];

/** Every model that a run under this config can call. */
export const modelsIn = (config: Config): string[] => unique(namesIn(config).map((name) => idOf(config, name)));

function priced(config: Config, id: string): PricedModel {
  const price = priceOf(config, id);
  if (!price) throw new Error(`The model ${id} has no price.`);
  return { id, price, context: entryOf(config.prices, id)?.context };
}

export function modelsOf(config: Config): Setup["models"] {
  const entries = namesIn(config).map((name) => [name, priced(config, idOf(config, name))]);
  return Object.fromEntries(entries);
}

/** The size of a part of a change that any seat can read. */
export function partTokens(config: Config): number {
  const contexts = modelsIn(config).flatMap((id) => entryOf(config.prices, id)?.context ?? []);
  return Math.min(PART_TOKENS, ...contexts.map((context) => Math.floor(context * PART_SHARE)));
}

export function personasOf(config: Config): Record<string, Persona> {
  const personas: Record<string, Persona> = { ...PERSONAS };
  for (const [typed, { brief, model }] of Object.entries(config.personas)) {
    const builtIn = entryOf<Persona>(PERSONAS, slug(typed));
    const words = typed.split(/[-_\s]+/).map(capitalised);
    const persona = builtIn && !brief ? builtIn : { name: words.join(" "), brief: brief ?? "" };
    personas[slug(typed)] = { ...persona, model };
  }
  return personas;
}

function priceMistakes(config: Config, path: string[], name: string | undefined): Mistake[] {
  if (!name || priceOf(config, idOf(config, name))) return [];
  const advice = name.includes("/")
    ? `Add it under \`prices\`, as \`${name}: { input: 2, output: 10 }\`. A local model can cost 0.`
    : `Did you mean \`${nearest(name, Object.keys(PRICES))}\`? If not, add it under \`prices\`.`;
  return [{ path, message: `names a model with no known price, so no cap could hold. ${advice}` }];
}

function personaMistakes(config: Config, name: string, { brief, model }: Config["personas"][string]): Mistake[] {
  const path = ["personas", name];
  if (RESERVED.includes(slug(name))) return [{ path, message: "is a name that Council keeps for itself." }];
  if (!brief && !entryOf(PERSONAS, slug(name))) return [{ path, message: "is not built in, so it needs a `brief`." }];
  return priceMistakes(config, [...path, "model"], model);
}

export const modelMistakesIn = (config: Config): Mistake[] => [
  ...TIERS.flatMap((tier) => priceMistakes(config, ["models", tier], config.models[tier])),
  ...Object.entries(config.personas).flatMap(([name, persona]) => personaMistakes(config, name, persona)),
];
