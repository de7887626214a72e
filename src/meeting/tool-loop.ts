import * as z from "zod";
import { awaitAll } from "../common/await-all.ts";
import { Cancelled, Interrupted, messageOf } from "../common/failure.ts";
import { emptyTag, paragraphs, withoutSeal } from "../common/tagged.ts";
import { clip, mapStrings } from "../common/text.ts";
import type { Content, Message, Problem } from "../model/model.ts";
import type { Tool } from "./answer-schema.ts";
import type { Step } from "./journal.ts";
import type { Turn } from "./model-caller.ts";
import type { Ask, Room, Seat, Voice } from "./types.ts";

const TOOL_TURNS = 5;
export const CALLS_PER_TURN = 12;
const CHARS_PER_TURN = 16_000;

const STOPS: Record<string, string> = {
  max_tokens: "the answer was cut off",
  model_context_window_exceeded: "the answer was cut off",
  refusal: "the model refused",
  schema_enforcement_failed: "the answer did not fit its schema",
};

type ToolUse = Extract<Content, { type: "tool_use" }>;
type ToolResult = { text: string; failed: boolean };

/** What a conversation needs from the meeting. */
export type Channel = {
  key: string;
  room: Room;
  step: Step;
  turn(key: string, messages: Message[]): Promise<Turn>;
  onSkipped(why: string): void;
};

const said = (text: string): Content => ({ type: "text", text });
const again = (why: string): Problem => ({ why, fix: "Try again.", final: false });
const resultOf = ({ id }: ToolUse, { text, failed }: ToolResult): Content => ({
  type: "tool_result",
  tool_use_id: id,
  content: text || "(empty)",
  is_error: failed,
});

async function attempt(tool: Tool, input: unknown, call: { seat: string; key: string }): Promise<ToolResult> {
  const parsed = tool.schema.safeParse(input);
  if (!parsed.success) return { text: z.prettifyError(parsed.error), failed: true };
  try {
    return { text: await tool.run(parsed.data, call), failed: false };
  } catch (error) {
    if (error instanceof Interrupted || error instanceof Cancelled) throw error;
    return { text: messageOf(error), failed: true };
  }
}

/** Runs one turn's tool calls, and gives a result for each within what is left of `allowance`. */
async function useTools(
  uses: ToolUse[],
  seat: Seat,
  key: string,
  channel: Channel,
  allowance: { chars: number },
): Promise<Content[]> {
  const results = await awaitAll(
    uses.map(({ name, input }, index): ToolResult | Promise<ToolResult> => {
      const tool = channel.room.tools.find((each): each is Tool => each.name === name && "run" in each);
      if (!tool) return { text: "That tool is not for this turn.", failed: true };
      if (allowance.chars <= 0 || index >= CALLS_PER_TURN)
        return { text: "The limit on tool calls was reached.", failed: true };
      const call = { seat: seat.name, key: `${key}/tool-${index}` };
      return tool.replayed ? attempt(tool, input, call) : channel.step(call.key, () => attempt(tool, input, call));
    }),
  );
  return uses.map((use, index) => {
    const { text, failed } = results[index] as ToolResult;
    const shown = failed ? text : clip(text, Math.max(allowance.chars, 0));
    const why = failed ? text : shown !== text && "The result was cut at the limit on bytes.";
    if (why) channel.onSkipped(`${use.name} ${clip(JSON.stringify(use.input), 200)}: ${why}`);
    allowance.chars -= shown.length;
    return resultOf(use, { text: shown, failed });
  });
}

function validate<T>({ input }: ToolUse, ask: Ask<T>, seat: Seat): { answer: T } | Problem {
  const parsed = ask.shape.schema.safeParse(mapStrings(input, withoutSeal));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return again(`the answer was invalid (${issue?.path.join(".")}: ${issue?.message})`);
  }
  const fault = ask.check?.(parsed.data, seat);
  return fault ? again(fault) : { answer: parsed.data };
}

/** One seat's way to an answer: tool turns within their limits, and one more try after a failure. */
export async function converse<T>(seat: Seat, ask: Ask<T>, channel: Channel): Promise<Voice<T> | Problem> {
  const turns = ask.turns ?? TOOL_TURNS;
  const allowance = { chars: turns * CHARS_PER_TURN };
  const wanted = `Answer by calling ${ask.shape.name}.`;
  let history = seat.memory?.messages ?? [];
  let results = seat.memory?.owed ?? [];
  let notes = [seat.memory ? "" : `${emptyTag("seat", { name: seat.name })}\n${seat.role}`, ask.prompt(seat)];
  let retried = false;

  for (let number = 1, toolTurns = 0; ; number++) {
    const key = `${channel.key}/turn-${number}`;
    notes.push((await ask.news?.(seat, `${key}/news`)) ?? "");
    const text = paragraphs(...notes, wanted);
    const messages: Message[] = [...history, { role: "user", content: [...results, said(text)] }];
    const turn = await channel.turn(key, messages);

    let outcome: { answer: T } | Problem;
    if ("problem" in turn) outcome = turn.problem;
    else {
      // A cut-off tool call can still look whole, so only `tool_use` counts.
      const uses = turn.stop === "tool_use" ? turn.content.filter((block) => block.type === "tool_use") : [];
      const submitted = uses.find(({ name }) => name === ask.shape.name);
      const looks = uses.filter((use) => use !== submitted);
      const content = turn.content.filter((block) => block.type !== "text" || block.text.trim());
      const answered: Message[] = [...messages, { role: "assistant", content }];
      if (!submitted && looks.length > 0 && toolTurns <= turns) {
        if (++toolTurns > turns) allowance.chars = 0;
        results = await useTools(looks, seat, key, channel, allowance);
        history = answered;
        notes = [toolTurns >= turns || allowance.chars <= 0 ? "You have no tool calls left." : ""];
        continue;
      }
      outcome = submitted ? validate(submitted, ask, seat) : again(STOPS[turn.stop] ?? "no answer was given");
      if (submitted && "answer" in outcome) {
        const owed = [
          ...(await useTools(looks, seat, key, channel, allowance)),
          resultOf(submitted, { text: "Recorded.", failed: false }),
        ];
        return { ...seat, answer: outcome.answer, memory: { messages: answered, owed } };
      }
      notes.push(`Your last attempt was discarded: ${(outcome as Problem).why}. Answer again, in full and briefly.`);
    }
    if (retried || (outcome as Problem).final) return outcome as Problem;
    retried = true;
  }
}
