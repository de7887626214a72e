/** A token bucket for each model. Cache reads are free, as at Anthropic. */
export class RateLimit {
  refusals = 0;
  #tokens: number;
  #windowMs: number;
  #buckets = new Map<string, { left: number; at: number }>();

  constructor(tokens: number, windowMs = 60_000) {
    this.#tokens = tokens;
    this.#windowMs = windowMs;
  }

  /** Takes a request's input, or gives the 429 that it gets. One larger than the bucket needs a full bucket. */
  take(model: string, usage) {
    const now = Date.now();
    const perMs = this.#tokens / this.#windowMs;
    const bucket = this.#buckets.get(model) ?? { left: this.#tokens, at: now };
    const left = Math.min(this.#tokens, bucket.left + (now - bucket.at) * perMs);
    const wanted = usage.input_tokens + usage.cache_creation_input_tokens;
    const lacking = Math.min(wanted, this.#tokens) - left;
    if (lacking <= 0) return void this.#buckets.set(model, { left: left - wanted, at: now });
    this.refusals++;
    const message = `This request would exceed the rate limit of ${this.#tokens} input tokens per minute.`;
    return { status: 429, message, headers: { "retry-after": String(Math.ceil(lacking / perMs / 1000)) } };
  }
}
