import type { PricedModel, Tier } from "../model/catalog.ts";
import type { Message, Model, ToolResult } from "../model/model.ts";
import type { Block } from "../report/blocks.ts";
import type { Shape, Tool } from "./answer-schema.ts";
import type { Journal, Step } from "./journal.ts";

export type Seat = {
  /** Unique within a round, and shown to people. */
  name: string;
  tier: Tier;
  /** A model of its own, in place of its tier's. */
  model?: string | undefined;
  role: string;
  /** The chair, the planner and the lead: they count in no tally. */
  presides?: boolean;
  /** Its conversation so far, and the tool results that the next message owes. */
  memory?: { messages: Message[]; owed: ToolResult[] };
};

/** A tool call that worked, and its result as the seat saw it. */
export type Lookup = { call: string; result: string };

/** A seat that has answered. Ask it again to continue its conversation. */
export type Voice<T> = Seat & { answer: T; lookups: Lookup[] };

export type Ask<T> = {
  /** The round's title in the minutes. */
  round: string;
  shape: Shape<T>;
  prompt(seat: Seat): string;
  /** Names what is wrong with an answer that fits the shape. The seat is then asked once more. */
  check?(answer: T, seat: Seat): string | false | undefined;
  /** A part that code gave the seat in this round, shown beside its words. */
  tag?(seat: Seat): string | false;
  /** What the seat should know before each turn. */
  news?(seat: Seat, key: string): Promise<string>;
  /** How many turns may go to tools. */
  turns?: number;
  /** The conversation will go on, so it is worth caching. */
  continues?: boolean;
  /** This is the call that the budget has left room for. */
  closing?: boolean;
  /** From three seats up, how long the last one has after all the others are done. */
  graceMs?: number;
  atOnce?: number;
  /** The run can go on if nobody answers. */
  optional?: boolean;
};

/** What the calls in one room share, and cache: tools, then each block of context. */
export type Room = {
  context: string[];
  tools: (Shape<unknown> | Tool)[];
  /** The index of the part of the change that the context holds. Only a round in such a room counts as reading it. */
  part?: number | undefined;
};

export interface Meeting {
  /** Runs `work` once; a resumed run gets the journaled result. */
  step: Step;
  /** A scope for keys, in another room if one is given. */
  within(key: string, room?: Room): Meeting;
  ask<T>(key: string, seat: Seat, ask: Ask<T>): Promise<Voice<T> | undefined>;
  /** Voices in seat order. Dropped seats go to the minutes, and no voice at all is a failure. */
  fanOut<T>(key: string, seats: Seat[], ask: Ask<T>): Promise<Voice<T>[]>;
  shuffle<T>(key: string, items: T[]): T[];
  /** The likely cost in cents of asking these seats about a text that they share. */
  estimate(seats: Seat[], text: string): number;
  /** The cents left beside the chair's room. */
  spare(key: string): Promise<number>;
  /** The tool calls of a seat that were refused, failed or cut. */
  skipped(seat: string): string[];
  /** Shows, or replaces, one piece of the live status. */
  progress(key: string, ...blocks: Block[]): void;
}

export type Setup = {
  /** Seeds the shuffles. */
  run: string;
  model: Model;
  /** By tier, and by the name that a `Seat.model` gives. */
  models: Record<Tier, PricedModel> & Record<string, PricedModel>;
  system: string;
  /** Marks our own tags in every prompt of the run. */
  seal: string;
  capCents: number;
  /** What the run spent that its journal does not show. It counts against the cap, and in the minutes. */
  spentBeforeCents?: number | undefined;
  timeoutMs: number;
  journal: Journal;
  /** Aborts with `Cancelled` or `Interrupted`. */
  signal: AbortSignal;
  /** Awaited between phases, to give `signal` the chance to abort. */
  checkpoint(): Promise<void>;
  onProgress(blocks: Block[], cents: number): void;
};
