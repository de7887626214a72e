import { traitsOf } from "./catalog.ts";

const LOOK_BACK = 20;
const lifetimeOf = (breakpoint) => (breakpoint.ttl === "1h" ? 3_600_000 : 300_000);

function keyOf(body, prefix) {
  const { effort, format } = body.output_config ?? {};
  const messageSettings = prefix.message === undefined ? [] : [body.tool_choice ?? { type: "auto" }, body.thinking];
  return JSON.stringify([body.model, effort ?? "medium", format, body.speed, messageSettings, prefix.hash]);
}

export class PromptCache {
  #entries = new Map<string, { usedAt: number; lifetime: number }>();

  /** Splits a prompt into read, written and plain tokens. Others can read its writes only after `publish`. */
  use(body, prefixes) {
    const now = Date.now();
    for (const [key, { usedAt, lifetime }] of this.#entries) if (usedAt + lifetime <= now) this.#entries.delete(key);

    const breakpoints = prefixes.filter((it) => it.breakpoint && it.tokens >= traitsOf(body.model).minCached);
    let read = 0;
    for (const breakpoint of breakpoints) {
      const reach = prefixes.slice(0, prefixes.indexOf(breakpoint) + 1).slice(-LOOK_BACK);
      const hit = reach.findLast((prefix) => this.#entries.has(keyOf(body, prefix)));
      if (!hit) continue;
      this.#entries.get(keyOf(body, hit)).usedAt = now;
      read = Math.max(read, hit.tokens);
    }

    const writes = breakpoints.filter(({ tokens }) => tokens > read);
    const longEnd = writes.findLast(({ breakpoint }) => breakpoint.ttl === "1h")?.tokens ?? read;
    const cachedEnd = writes.at(-1)?.tokens ?? read;
    return {
      usage: {
        input_tokens: prefixes.at(-1).tokens - cachedEnd,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: cachedEnd - read,
        cache_creation: { ephemeral_5m_input_tokens: cachedEnd - longEnd, ephemeral_1h_input_tokens: longEnd - read },
        output_tokens: 0,
      },
      publish: () => {
        for (const prefix of writes) {
          this.#entries.set(keyOf(body, prefix), { usedAt: now, lifetime: lifetimeOf(prefix.breakpoint) });
        }
      },
    };
  }
}
