import type { Usage } from "./model.ts";

export type Tier = "fast" | "deep" | "heavy";

/** Dollars per million tokens. A prompt over `surcharge.over` tokens multiplies the whole call's price. */
export type Price = Omit<Usage, "markup"> & { surcharge?: { over: number; times: number } };

/** `context` is in tokens, and is stated only for a model that has too little for a whole part. */
export type PricedModel = { id: string; price: Price; context?: number | undefined };

export const DEFAULT_MODELS: Record<Tier, string> = {
  fast: "claude-haiku-5-5",
  deep: "claude-sonnet-5-6",
  heavy: "claude-opus-5-6",
};

export const PRICES: Record<string, Price> = {
  "claude-haiku-5-5": {
    input: 0.1,
    output: 0.5,
    cacheWrite: 0.125,
    cacheRead: 0.01,
    surcharge: { over: 100_000, times: 5 },
  },
  "claude-sonnet-5-6": { input: 2, output: 10, cacheWrite: 2.5, cacheRead: 0.1 },
  "claude-opus-5-6": { input: 4, output: 20, cacheWrite: 5, cacheRead: 0.2 },
};

/** What Bedrock puts before a model's id, as in `us.anthropic.claude-sonnet-5-6`. */
const BEDROCK_PREFIX = /^([a-z-]+\.)?anthropic\./;

/** The clouds' global endpoints are counted at Anthropic's own prices. */
export function listPriceOf(id: string): Price | undefined {
  const name = id.replace(BEDROCK_PREFIX, "");
  return Object.hasOwn(PRICES, name) ? PRICES[name] : undefined;
}

export function centsFor(price: Price, usage: Partial<Usage>): number {
  const { input = 0, output = 0, cacheWrite = 0, cacheRead = 0, markup = 1 } = usage;
  const { surcharge } = price;
  const times = surcharge && input + cacheWrite + cacheRead > surcharge.over ? surcharge.times : 1;
  const perMillion =
    input * price.input + output * price.output + cacheWrite * price.cacheWrite + cacheRead * price.cacheRead;
  return (markup * times * perMillion) / 10_000;
}
