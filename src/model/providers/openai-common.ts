import type { Usage } from "../model.ts";

type CacheCounts = { cached_tokens?: number; cache_write_tokens?: number };

/** Both of OpenAI's formats count cached tokens within the input. We count them apart. */
export function usageFrom(input: number, output: number, cache: CacheCounts | null | undefined): Usage {
  const cacheRead = cache?.cached_tokens ?? 0;
  const cacheWrite = cache?.cache_write_tokens ?? 0;
  return { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheWrite, cacheRead };
}

/** Arguments that are not JSON stay text, which no tool's schema accepts. */
export function inputFrom(json: string): unknown {
  try {
    return JSON.parse(json || "{}");
  } catch {
    return json;
  }
}

/** The SDK's streams end without a word when they are aborted or broken off. */
export const endedEarly = (): Error => new Error("The stream ended before the answer did.");
