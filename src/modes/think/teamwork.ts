import * as z from "zod";
import { awaitAll } from "../../common/await-all.ts";
import { paragraphs } from "../../common/tagged.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat, Voice } from "../../meeting/types.ts";
import { CHAIR, unnamed } from "../../rounds/chair.ts";
import { delivered, exchange } from "../../rounds/peer-messages.ts";
import type { Method, Thought } from "./method.ts";

export const gaps = shape({
  name: "submit_gaps",
  description: "What the team has not looked at.",
  schema: z.object({ gaps: z.array(z.string()).describe("Up to three questions. No ideas of your own.") }),
});

const WILDCARD =
  "You are also the wildcard: bring at least one idea from a field that has nothing to do with this one.";

export const withWildcard = (seats: Seat[]): Seat[] =>
  seats.map((seat, index) =>
    index === 0 ? { ...seat, name: `${seat.name} (wildcard)`, role: paragraphs(seat.role, WILDCARD) } : seat,
  );

/** After the ideas that each had alone: build on the others', then cluster and deepen. */
export async function buildTogether(
  room: Meeting,
  method: Method,
  voices: Voice<Thought>[],
  textOf: (voice: Voice<Thought>) => string,
): Promise<Voice<Thought>[]> {
  const masks = unnamed(
    room,
    "ideas",
    voices.map((voice) => ({ seat: voice.name, text: textOf(voice) })),
  );
  const [{ seats, letters }, pointed] = await awaitAll([
    exchange(
      room,
      "build",
      voices.map((voice) => ({ seat: voice, said: textOf(voice) })),
      {
        round: `${method.title}: building on each other`,
        task: "Build on the others' ideas: extend one, join it to one of yours, or turn its flaw into a new idea.",
        atLeastOne: true,
      },
    ),
    room.ask("gaps", CHAIR, {
      round: method.title,
      shape: gaps,
      prompt: () => paragraphs(masks.text, "Point at the gaps in these ideas. Add no idea."),
    }),
  ]);
  const questions = masks.restore(pointed?.answer.gaps ?? []);
  const deepened = await room.fanOut("deepen", seats, {
    round: `${method.title}: clustered and deepened`,
    shape: method.thought,
    optional: true,
    prompt: ({ name }) =>
      paragraphs(
        delivered(letters, name),
        questions.length > 0 && `The chair asks: ${questions.join(" ")}`,
        "Cluster all the ideas so far, and deepen the cluster that you believe in most. Your ideas are now those clusters.",
      ),
  });
  return voices.map((voice) => deepened.find(({ name }) => name === voice.name) ?? voice);
}
