import type { Usage } from "./model.ts";

export type Tier = "fast" | "deep" | "heavy";

/** Dollars per million tokens. A prompt over `surcharge.over` tokens multiplies the whole call's price. */
export type Price = Usage & { surcharge?: { over: number; times: number } };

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

export function centsFor(
  price: Price,
  { input = 0, output = 0, cacheWrite = 0, cacheRead = 0 }: Partial<Usage>,
): number {
  const times = price.surcharge && input + cacheWrite + cacheRead > price.surcharge.over ? price.surcharge.times : 1;
  const perMillion =
    input * price.input + output * price.output + cacheWrite * price.cacheWrite + cacheRead * price.cacheRead;
  return (times * perMillion) / 10_000;
}

/** A high estimate. Counting bytes keeps it high for scripts with about one token to a character. */
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 2.5);
