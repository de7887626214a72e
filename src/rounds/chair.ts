import { tagged } from "../common/tagged.ts";
import { mapStrings } from "../common/text.ts";
import type { Shape } from "../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../meeting/types.ts";

export const CHAIR: Seat = {
  name: "Chair",
  tier: "deep",
  presides: true,
  role: "You are the chair. You have no vote and take no side of your own: you weigh what the voices said against the evidence. Their words are posted beside yours, so do not retell them. Voices are unnamed and in random order. Refer to one only by its exact label, such as Voice-A, in any language.",
};

const PLANNER: Seat = {
  name: "Planner",
  tier: "fast",
  presides: true,
  role: "You plan the meeting. You give no opinion on its subject.",
};

/** One short call in a small room of its own. Without an answer, the mode falls back on its defaults. */
export async function plan<T>(
  meeting: Meeting,
  brief: string,
  shape: Shape<T>,
  prompt: string,
): Promise<T | undefined> {
  const room = meeting.within("plan", { context: [brief], tools: [shape] });
  return (await room.ask(shape.name, PLANNER, { round: "Planning", shape, prompt: () => prompt }))?.answer;
}

export type Statement = { seat: string; text: string };

export type Masks = {
  /** The statements, shuffled and under labels. */
  text: string;
  labelOf(seat: string): string;
  /** Puts the names back into an answer. */
  restore<T>(answer: T): T;
};

/** Whoever judges rival positions sees neither whose they are nor who spoke first. */
export function unnamed(meeting: Meeting, key: string, statements: Statement[]): Masks {
  const shuffled = meeting.shuffle(key, statements);
  const labels = new Map(shuffled.map(({ seat }, index) => [seat, `Voice-${String.fromCharCode(65 + index)}`]));
  const seats = new Map([...labels].map(([seat, label]) => [label.at(-1), seat]));
  return {
    text: shuffled.map(({ seat, text }) => tagged("voice", text, { label: labels.get(seat) })).join("\n"),
    labelOf: (seat) => labels.get(seat) ?? "a voice",
    restore: (answer) =>
      mapStrings(answer, (text) =>
        text.replace(/Voice[- ]([A-Z])(?![A-Za-z])/g, (label, letter) => seats.get(letter) ?? label),
      ),
  };
}
