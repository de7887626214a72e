// Prices are dollars per million tokens.
const CURRENT = { context: 1_000_000, maxOutput: 128_000, minCached: 512, thinks: true };
const HAIKU = { ...CURRENT, input: 0.1, output: 0.5, read: 0.01, surchargeOver: 100_000 };
const SONNET = { ...CURRENT, input: 2, output: 10, read: 0.1, alwaysThinks: true };
const OPUS = { ...CURRENT, input: 4, output: 20, read: 0.2, alwaysThinks: true };

export const CATALOG = {
  "claude-haiku-5-5": HAIKU,
  "claude-sonnet-5-6": SONNET,
  "claude-opus-5-6": OPUS,
  "claude-sonnet-5-5": SONNET,
  "claude-opus-5-5": OPUS,
  "claude-sonnet-5": { ...SONNET, minCached: 1024, alwaysThinks: false },
  "claude-haiku-4-5-20251001": { context: 200_000, maxOutput: 64_000, minCached: 4096, input: 1, output: 5, read: 0.1 },
  // These prices are made up, and a test's config must state the same.
  "gpt-5.6": { ...CURRENT, context: 400_000, minCached: 1024, input: 3, output: 12, read: 0.3 },
  "gpt-5.4": { ...CURRENT, context: 400_000, minCached: 1024, input: 3, output: 12, read: 0.3, write: 1 },
  "qwen/qwen3-coder": { ...CURRENT, context: 256_000, input: 1, output: 2, read: 0.1, write: 1 },
  "llama3.3:70b": { context: 32_000, maxOutput: 32_000, minCached: 1, input: 0, output: 0, read: 0 },
};

/** An id that a test added behaves like the current model of its family. */
export const traitsOf = (id: string) => CATALOG[id] ?? (/haiku/.test(id) ? HAIKU : /opus/.test(id) ? OPUS : SONNET);

export const tokensIn = (characters: number) => Math.ceil(characters / 2.7);

export function bill(id: string, usage, markup = 1) {
  const { input, output, read, write = 1.25, surchargeOver = Infinity } = traitsOf(id);
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } = usage.cache_creation;
  const prompt = usage.input_tokens + usage.cache_read_input_tokens + short + long;
  const cents = (promptCost: number) =>
    ((promptCost + usage.output_tokens * output) * (prompt > surchargeOver ? 5 : 1) * markup) / 10_000;
  return {
    cents: cents((usage.input_tokens + short * write + long * 2) * input + usage.cache_read_input_tokens * read),
    uncachedCents: cents(prompt * input),
  };
}
