import { Interrupted, messageOf } from "../common/failure.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { sum } from "../common/lists.ts";
import { dollars } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { centsFor, type PricedModel } from "../model/catalog.ts";
import { NO_USAGE, promptTokensIn } from "../model/meter.ts";
import type { Completion, ModelReply, ModelRequest, Problem } from "../model/model.ts";
import { Budget } from "./budget.ts";
import { CacheWriters } from "./cache-writers.ts";
import { type Journal, stepsOf, within } from "./journal.ts";
import { maxTokensOf, modelOf, type Prompt, requestFor } from "./request.ts";
import { Throttle } from "./throttle.ts";
import type { Setup } from "./types.ts";

const CHAIR_PROMPT_TOKENS = 16_000;
/** One call at its dearest, and enough over for a look at the code. */
const CHAIR_CALLS = 1.5;
/** A smaller saving is not worth the wait for another call's cache entry. */
const WORTH_WAITING_CENTS = 1;

export type Turn = { paidCents: number; sent: boolean } & (Completion | { problem: Problem });

export type Call = Prompt & {
  key: string;
  closing: boolean;
  /** How many calls of this model start together. */
  peers: number;
  signal: AbortSignal;
  /** Told how long the call waited for another's cache write. */
  onHeld(ms: number): void;
  maxHoldMs?: number | undefined;
};

const overBudget = (capCents: number): Problem => ({
  why: `the budget of ${dollars(capCents)} does not cover this call`,
  fix: "Raise `budget` in `.github/council.yml`, or ask for less. An App's operator may have set a lower one.",
  final: true,
});

const overContext = ({ id, context }: PricedModel): Problem => ({
  why: `the prompt does not fit the ${context} tokens of ${id}`,
  fix: "Give this seat a model with a larger context.",
  final: true,
});

/** Makes single model calls: journaled, inside the budget and the rate limits, and timed to share the prompt cache. */
export class ModelCaller {
  readonly budget: Budget;
  #setup: Setup;
  /** The part of the run's journal that holds turns, and nothing else. */
  #journal: Journal;
  #writers = new CacheWriters();
  #throttles = new Map<string, Throttle>();
  /** The highest that a reply has shown, for reserving the calls after it. */
  #markup = 1;
  #heardTokens = 0;
  #chairContext = 0;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#journal = within(setup.journal, "calls");
    const journaledCents = sum(this.#turns.map(({ paidCents }) => paidCents));
    this.budget = new Budget(setup.capCents, journaledCents + (setup.spentBeforeCents ?? 0));
  }

  get #turns(): Turn[] {
    return [...this.#journal.entries.values()] as Turn[];
  }

  get count(): number {
    return this.#turns.filter(({ sent }) => sent).length;
  }

  get isSlowed(): boolean {
    return [...this.#throttles.values()].some(({ isSlowed }) => isSlowed);
  }

  /** What the closing call may need: the context, what has been said, and a full answer. */
  get chairRoom(): number {
    const { deep } = this.#setup.models;
    const cacheWrite = this.#chairContext + this.#heardTokens + CHAIR_PROMPT_TOKENS;
    return CHAIR_CALLS * centsFor(deep.price, { cacheWrite, output: maxTokensOf(deep, "deep") });
  }

  heard(answer: unknown): void {
    this.#heardTokens += tokensIn(JSON.stringify(answer));
  }

  turn(call: Call): Promise<Turn> {
    return stepsOf(this.#journal)(call.key, async () => {
      const turn = await this.#call(call);
      const { aborted, reason } = call.signal;
      if (!aborted || !("problem" in turn)) return turn;
      if (reason instanceof Interrupted) throw reason;
      return { ...turn, problem: { why: messageOf(reason), fix: "", final: true } };
    });
  }

  async #call(call: Call): Promise<Turn> {
    const { model, timeoutMs } = this.#setup;
    const priced = modelOf(this.#setup, call.seat);
    const request = requestFor(this.#setup, call);
    const promptTokens = promptTokensIn(request);
    // Some servers would cut such a prompt without a word.
    if (priced.context && promptTokens > priced.context)
      return { paidCents: 0, sent: false, problem: overContext(priced) };

    const onCached = await this.#awaitCache(call, request, priced);
    const bill = { paidCents: 0, sent: false };
    const attempt = async (onStart: () => void): Promise<ModelReply> => {
      const worst = { cacheWrite: promptTokens, output: request.maxTokens, markup: this.#markup };
      const settle = await this.budget.reserve(centsFor(priced.price, worst), call.closing ? 0 : this.chairRoom);
      if (!settle) return { usage: NO_USAGE, problem: overBudget(this.budget.cap) };
      bill.sent ||= !call.signal.aborted;
      const reply = await model(request, {
        signal: call.signal,
        timeoutMs,
        onStart() {
          onCached();
          onStart();
        },
      });
      const cents = centsFor(priced.price, reply.usage);
      settle(cents);
      bill.paidCents += cents;
      this.#markup = Math.max(this.#markup, reply.usage.markup ?? 1);
      return reply;
    };

    const throttle = getOrCreate(this.#throttles, priced.id, () => new Throttle());
    const { usage: _, ...reply } = await throttle.run(call.signal, attempt);
    onCached();
    return { ...bill, ...reply };
  }

  /** Gives the function to call once this call's cache entry can be read. */
  async #awaitCache(call: Call, { system, tools }: ModelRequest, { id, price }: PricedModel): Promise<() => void> {
    const [overview = 0, ...parts] = call.room.context.map(tokensIn);
    // The chair does not read the parts of a large change.
    const chairContext = tokensIn(system + JSON.stringify(tools)) + overview;
    this.#chairContext = Math.max(this.#chairContext, chairContext);

    const { isWriter, written } = this.#writers.enter(call.room, id, call.maxHoldMs);
    if (isWriter) return written.open;
    const shared = chairContext + sum(parts);
    const savingEach = centsFor(price, { cacheWrite: shared }) - centsFor(price, { cacheRead: shared });
    const since = Date.now();
    if ((call.peers - 1) * savingEach >= WORTH_WAITING_CENTS) await written.opened;
    call.onHeld(Date.now() - since);
    return () => {};
  }
}
