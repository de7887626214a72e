import * as z from "zod";
import { awaitAll } from "../common/await-all.ts";
import { Cancelled, Interrupted, messageOf } from "../common/failure.ts";
import { withoutSeal } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { ToolCall, ToolResult } from "../model/model.ts";
import type { Tool } from "./answer-schema.ts";
import type { Step } from "./journal.ts";
import type { Lookup, Room } from "./types.ts";

export const CALLS_PER_TURN = 12;

export type Toolbox = { room: Room; step: Step; onSkipped(why: string): void };

type Output = { text: string; failed: boolean };

const refusal = (text: string): Output => ({ text, failed: true });

/** What a tool gives is others' text, so it cannot hold one of our tags. */
export const resultOf = ({ id }: ToolCall, { text, failed }: Output): ToolResult => ({
  type: "tool_result",
  id,
  text: withoutSeal(text) || "(empty)",
  failed,
});

async function attempt(tool: Tool, input: unknown, call: { seat: string; key: string }): Promise<Output> {
  const parsed = tool.schema.safeParse(input);
  if (!parsed.success) return refusal(z.prettifyError(parsed.error));
  try {
    return { text: await tool.run(parsed.data, call), failed: false };
  } catch (error) {
    if (error instanceof Interrupted || error instanceof Cancelled) throw error;
    return refusal(messageOf(error));
  }
}

/** Runs one seat's tool calls, within its allowance of turns and characters. */
export class ToolRunner {
  readonly lookups: Lookup[] = [];
  #seat: string;
  #toolbox: Toolbox;
  #turnsLeft: number;
  #charsLeft: number;

  constructor(seat: string, toolbox: Toolbox, allowance: { turns: number; chars: number }) {
    this.#seat = seat;
    this.#toolbox = toolbox;
    this.#turnsLeft = allowance.turns;
    this.#charsLeft = allowance.chars;
  }

  get isSpent(): boolean {
    return this.#turnsLeft <= 0 || this.#charsLeft <= 0;
  }

  /** A seat that calls tools after its last turn is told so once. The next time, it has given no answer. */
  get isOverdrawn(): boolean {
    return this.#turnsLeft < 0;
  }

  /** Spends one turn on these calls. */
  async takeTurn(calls: ToolCall[], key: string): Promise<ToolResult[]> {
    if (this.#turnsLeft === 0) this.#charsLeft = 0;
    this.#turnsLeft--;
    return this.run(calls, key);
  }

  async run(calls: ToolCall[], key: string): Promise<ToolResult[]> {
    const running = calls.map(async (call, index) => ({ call, output: await this.#runOne(call, index, key) }));
    const finished = await awaitAll(running);
    return finished.map(({ call, output }) => resultOf(call, this.#charge(call, output)));
  }

  async #runOne({ name, input }: ToolCall, index: number, turnKey: string): Promise<Output> {
    const { room, step } = this.#toolbox;
    const tool = room.tools.find((each): each is Tool => each.name === name && "run" in each);
    if (!tool) return refusal("That tool is not for this turn.");
    if (this.#charsLeft <= 0 || index >= CALLS_PER_TURN) return refusal("The limit on tool calls was reached.");
    const key = `${turnKey}/tool-${index}`;
    const work = (): Promise<Output> => attempt(tool, input, { seat: this.#seat, key });
    return tool.replayed ? work() : step(key, work);
  }

  /** Cuts an output to what is left of the allowance, and notes what the seat did and did not get to see. */
  #charge({ name, input }: ToolCall, { text, failed }: Output): Output {
    const call = `${name} ${clip(JSON.stringify(input), 200)}`;
    const shown = failed ? text : clip(text, Math.max(this.#charsLeft, 0));
    this.#charsLeft -= shown.length;
    if (failed) this.#toolbox.onSkipped(`${call}: ${text}`);
    else this.lookups.push({ call, result: shown });
    if (shown !== text) this.#toolbox.onSkipped(`${call}: The result was cut at the limit on bytes.`);
    return { text: shown, failed };
  }
}
