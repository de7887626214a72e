import { tokensIn } from "../common/tokens.ts";
import type { ModelRequest, Usage } from "./model.ts";

/** Thinking is billed but not streamed, so only the time tells how much there was. */
const THINKING_TOKENS_PER_SECOND = 100;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };

export const promptTokensIn = ({ system, tools, messages }: ModelRequest): number =>
  tokensIn(JSON.stringify([system, tools, messages]));

/** Follows one call's stream. Providers count output only at the end, so a call that never gets there is estimated. */
export class Meter {
  #accepted = false;
  #onStart: () => void;
  #startedAt: number | undefined;
  #streamed = "";
  #reported: Partial<Usage> = {};

  constructor(onStart: () => void) {
    this.#onStart = onStart;
  }

  get accepted(): boolean {
    return this.#accepted;
  }

  get started(): boolean {
    return this.#startedAt !== undefined;
  }

  /** The provider took the request, so it may bill for it. */
  accept(): void {
    this.#accepted = true;
  }

  /** The model is at work. `text` is what it wrote, if that is shown. */
  wrote(text = ""): void {
    this.#streamed += text;
    if (this.started) return;
    this.#startedAt = Date.now();
    this.#onStart();
  }

  report(usage: Partial<Usage>): void {
    this.#reported = usage;
  }

  /** What the provider reported, and an estimate of the rest. */
  usageOf(request: ModelRequest): Usage {
    if (!this.accepted) return NO_USAGE;
    const { input = promptTokensIn(request), output = this.#estimateOutput(request), ...cache } = this.#reported;
    return { ...NO_USAGE, ...cache, input, output };
  }

  #estimateOutput({ maxTokens }: ModelRequest): number {
    if (this.#startedAt === undefined) return 0;
    const seconds = (Date.now() - this.#startedAt) / 1000;
    const tokens = Math.max(tokensIn(this.#streamed), Math.ceil(seconds * THINKING_TOKENS_PER_SECOND));
    return Math.min(tokens, maxTokens);
  }
}
