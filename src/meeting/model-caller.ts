import { Interrupted, messageOf } from "../common/failure.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import { sum } from "../common/lists.ts";
import { withSeal } from "../common/tagged.ts";
import { dollars } from "../common/text.ts";
import { centsFor, type PricedModel, type Tier, tokensIn } from "../model/catalog.ts";
import type { Content, Message, Problem } from "../model/model.ts";
import { declare } from "./answer-schema.ts";
import { Budget } from "./budget.ts";
import { type Journal, type Step, stepsOf, within } from "./journal.ts";
import type { Room, Seat, Setup } from "./types.ts";

/** Thinking counts against these too. */
const MAX_TOKENS: Record<Tier, number> = { fast: 16_000, deep: 16_000, heavy: 24_000 };
const CHAIR_PROMPT_TOKENS = 16_000;
/** One call at its dearest, and enough over for a look at the code. */
const CHAIR_CALLS = 1.5;
const CACHE_LIFE_MS = 270_000;
const MAX_HOLD_MS = 10_000;

export type Turn = { paidCents: number; unsent?: boolean } & (
  | { content: Content[]; stop: string }
  | { problem: Problem }
);

export type Call = {
  key: string;
  seat: Seat;
  room: Room;
  messages: Message[];
  cacheConversation: boolean;
  closing: boolean;
  /** How many calls of this model start together. */
  peers: number;
  signal: AbortSignal;
  /** Told how long the call waited for another's cache write. */
  onHeld(ms: number): void;
  maxHoldMs?: number | undefined;
};

/** The journal keeps turns under a name of their own, apart from the modes' steps. */
const turnJournal = (journal: Journal): Journal => within(journal, "calls");
const turnsIn = ({ entries }: Journal): Turn[] => [...entries.values()] as Turn[];

/** The cents that the calls in a run's journal have cost. */
export const spentIn = (journal: Journal): number => sum(turnsIn(turnJournal(journal)).map((turn) => turn.paidCents));

export function modelOf({ models }: Setup, { name, tier, model }: Seat): PricedModel {
  const found = models[model ?? tier];
  if (!found) throw new Error(`${name} has the model ${model}, which the config does not name.`);
  return found;
}

const cached = <T extends Content>(block: T): T => ({ ...block, cache_control: { type: "ephemeral" } });

function messagesFor({ room, messages, cacheConversation }: Call, seal: string): Message[] {
  const context = room.context.map((text) => cached({ type: "text", text }));
  return messages.map(({ role, content }, index) => {
    const marked = cacheConversation && index === messages.length - 1;
    const own = content.map((block, at) => (marked && at === content.length - 1 ? cached(block) : block));
    const blocks = index === 0 ? [...context, ...own] : own;
    if (role === "assistant") return { role, content: blocks };
    return {
      role,
      content: blocks.map((block) => (block.type === "text" ? { ...block, text: withSeal(block.text, seal) } : block)),
    };
  });
}

/** Makes single model calls: journaled, inside the budget, and timed to share the prompt cache. */
export class Calls {
  readonly budget: Budget;
  #setup: Setup;
  #turns: Journal;
  #step: Step;
  #warm = new WeakMap<Room, Map<string, { started: Promise<void>; at: number }>>();
  #heardTokens = 0;
  #chairContext = 0;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#turns = turnJournal(setup.journal);
    this.#step = stepsOf(this.#turns);
    this.budget = new Budget(setup.capCents, spentIn(setup.journal) + (setup.spentBeforeCents ?? 0));
  }

  get count(): number {
    return turnsIn(this.#turns).filter(({ unsent }) => !unsent).length;
  }

  /** What the closing call may need: the context, what has been said, and a full answer. */
  get chairRoom(): number {
    const cacheWrite = this.#chairContext + this.#heardTokens + CHAIR_PROMPT_TOKENS;
    return CHAIR_CALLS * centsFor(this.#setup.models.deep.price, { cacheWrite, output: MAX_TOKENS.deep });
  }

  heard(answer: unknown): void {
    this.#heardTokens += tokensIn(JSON.stringify(answer));
  }

  turn(call: Call): Promise<Turn> {
    return this.#step(call.key, async () => {
      const turn = await this.#call(call);
      const { aborted, reason } = call.signal;
      if (!aborted || !("problem" in turn)) return turn;
      if (reason instanceof Interrupted) throw reason;
      return { paidCents: turn.paidCents, problem: { why: messageOf(reason), fix: "", final: true } };
    });
  }

  async #call(call: Call): Promise<Turn> {
    const { model, system, seal, timeoutMs } = this.#setup;
    const { id, price } = modelOf(this.#setup, call.seat);
    const tools = call.room.tools.map(declare);
    const shared = sum([system, JSON.stringify(tools), ...call.room.context].map(tokensIn));
    // Blocks after the first are parts of a large change, which the chair does not read.
    this.#chairContext = Math.max(this.#chairContext, shared - sum(call.room.context.slice(1).map(tokensIn)));

    const maxTokens = MAX_TOKENS[call.seat.tier];
    const worst = centsFor(price, { cacheWrite: shared + tokensIn(JSON.stringify(call.messages)), output: maxTokens });
    const settle = await this.budget.reserve(worst, call.closing ? 0 : this.chairRoom);
    if (!settle) {
      const why = `the budget of ${dollars(this.budget.cap)} does not cover this call`;
      return {
        paidCents: 0,
        unsent: true,
        problem: {
          why,
          fix: "Raise `budget` in `.github/council.yml`, or ask for less. An App's operator may have set a lower one.",
          final: true,
        },
      };
    }

    const saving =
      (call.peers - 1) * (centsFor(price, { cacheWrite: shared }) - centsFor(price, { cacheRead: shared }));
    const onStart = await this.#awaitCache(call, id, saving >= 1);
    const request = { model: id, system: withSeal(system, seal), tools, messages: messagesFor(call, seal), maxTokens };
    const { usage, ...reply } = await model(request, { signal: call.signal, timeoutMs, onStart });
    onStart();
    const paidCents = centsFor(price, usage);
    settle(paidCents);
    return { paidCents, ...reply };
  }

  /** Calls that start together all pay to write the cache, so the first goes alone until its response begins. */
  async #awaitCache(
    { room, onHeld, maxHoldMs = MAX_HOLD_MS }: Call,
    model: string,
    worthIt: boolean,
  ): Promise<() => void> {
    const entries = getOrCreate(this.#warm, room, () => new Map());
    const entry = entries.get(model);
    const at = Date.now();
    if (entry && at - entry.at < CACHE_LIFE_MS) {
      entry.at = at;
      if (worthIt) await entry.started;
      onHeld(Date.now() - at);
      return () => {};
    }
    let release = (): void => {};
    entries.set(model, { at, started: new Promise<void>((resolve) => (release = resolve)) });
    setTimeout(release, Math.min(maxHoldMs, MAX_HOLD_MS)).unref();
    return release;
  }
}
