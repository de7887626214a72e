import { emptyTag, grouped, paragraphs, withoutSeal } from "../common/tagged.ts";
import { clip, mapStrings } from "../common/text.ts";
import type { Completion, Message, Problem, Stop, ToolCall, ToolResult } from "../model/model.ts";
import type { Turn } from "./model-caller.ts";
import { resultOf, type Toolbox, ToolRunner } from "./tool-runner.ts";
import type { Ask, Seat, Voice } from "./types.ts";

const TOOL_TURNS = 5;
const CHARS_PER_TURN = 16_000;
/** Lookups may fill about a fifth of a small model's context. */
const CHARS_PER_CONTEXT_TOKEN = 0.5;

const NO_ANSWER: Partial<Record<Stop, string>> = {
  cut_off: "the answer was cut off",
  malformed: "the answer did not fit its schema",
};

/** What one seat's exchange with its model needs from the meeting. */
export type Channel = Toolbox & {
  key: string;
  /** The model's context in tokens, if it is small. */
  context: number | undefined;
  turn(key: string, messages: Message[]): Promise<Turn>;
};

const askAgain = (why: string): Problem => ({ why, fix: "Try again.", final: false });

function whyNoAnswer({ stop, refusal }: Completion): Problem {
  if (stop !== "refused") return askAgain(NO_ANSWER[stop] ?? "no answer was given");
  return {
    why: refusal ? `the model refused (${clip(refusal, 200)})` : "the model refused",
    fix: "It would refuse again. Name another model under `models` in `.github/council.yml`.",
    final: true,
  };
}

function validate<T>({ input }: ToolCall, ask: Ask<T>, seat: Seat): { answer: T } | Problem {
  const parsed = ask.shape.schema.safeParse(mapStrings(input, withoutSeal));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return askAgain(`the answer was invalid (${issue?.path.join(".")}: ${issue?.message})`);
  }
  const fault = ask.check?.(parsed.data, seat);
  return fault ? askAgain(fault) : { answer: parsed.data };
}

/** Text after a tool result draws empty replies, so there our words end the last result, inside a tag of ours. */
function userMessage(results: ToolResult[], notes: string[]): Message {
  const words = paragraphs(...notes);
  const last = results.at(-1);
  if (!last) return { role: "user", content: [{ type: "text", text: words }] };
  const text = paragraphs(last.text, grouped("next_step", [words]));
  return { role: "user", content: results.with(-1, { ...last, text }) };
}

function allowanceOf({ turns = TOOL_TURNS }: Pick<Ask<unknown>, "turns">, context = Number.POSITIVE_INFINITY) {
  return { turns, chars: Math.min(turns * CHARS_PER_TURN, Math.floor(context * CHARS_PER_CONTEXT_TOKEN)) };
}

/** One seat's way to an answer: tool turns within their limits, and one more try after a failure. */
export async function askUntilAnswered<T>(seat: Seat, ask: Ask<T>, channel: Channel): Promise<Voice<T> | Problem> {
  const tools = new ToolRunner(seat.name, channel, allowanceOf(ask, channel.context));
  const { name: answerTool } = ask.shape;
  const introduction = seat.memory ? "" : `${emptyTag("seat", { name: seat.name })}\n${seat.role}`;

  // The next request is `history`, then one message of `results`, `notes` and `reminder`.
  let history = seat.memory?.messages ?? [];
  let results = seat.memory?.owed ?? [];
  let notes = [introduction, ask.prompt(seat)];
  let reminder = `When you are ready, answer by calling ${answerTool}.`;
  let hasRetried = false;

  for (let number = 1; ; number++) {
    const key = `${channel.key}/turn-${number}`;
    notes.push((await ask.news?.(seat, `${key}/news`)) ?? "");
    const messages = [...history, userMessage(results, [...notes, reminder])];
    const turn = await channel.turn(key, messages);
    if ("problem" in turn) {
      if (hasRetried || turn.problem.final) return turn.problem;
      hasRetried = true;
      continue;
    }

    const answered: Message[] = [...messages, { role: "assistant", native: turn.native, strict: turn.strict }];
    const submitted = turn.calls.find(({ name }) => name === answerTool);
    const lookups = turn.calls.filter((call) => call !== submitted);
    if (!submitted && lookups.length > 0 && !tools.isOverdrawn) {
      history = answered;
      results = await tools.takeTurn(lookups, key);
      notes = [];
      reminder = tools.isSpent ? `You have no tool calls left. Answer by calling ${answerTool}.` : "";
      continue;
    }

    const outcome = submitted ? validate(submitted, ask, seat) : whyNoAnswer(turn);
    if ("answer" in outcome) {
      const receipt = resultOf(submitted as ToolCall, { text: "Recorded.", failed: false });
      const seen = [...tools.lookups];
      const owed = [...(await tools.run(lookups, key)), receipt];
      return { ...seat, answer: outcome.answer, lookups: seen, memory: { messages: answered, owed } };
    }
    if (hasRetried || outcome.final) return outcome;
    hasRetried = true;
    notes.push(`Your last attempt was discarded: ${outcome.why}. Answer again, in full and briefly.`);
    reminder = `Answer by calling ${answerTool}.`;
  }
}
