import * as z from "zod";
import { awaitAll } from "../../common/await-all.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat, Voice } from "../../meeting/types.ts";
import { CHAIR, unnamed } from "../../rounds/chair.ts";
import { delivered, exchange } from "../../rounds/peer-messages.ts";
import { type Method, type Thought, textOf } from "./method.ts";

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

const BUILD_TASK = "Build on the others' ideas: extend one, join it to one of yours, or turn its flaw into a new idea.";
const DEEPEN_TASK =
  "Cluster all the ideas so far, and deepen the cluster that you believe in most, minding any <gaps> that the chair saw. Your ideas are now those clusters.";

async function askChairForGaps(room: Meeting, { title }: Method, voices: Voice<Thought>[]): Promise<string[]> {
  const statements = voices.map((voice) => ({ seat: voice.name, text: textOf(voice) }));
  const masks = unnamed(room, "ideas", statements);
  const prompt = (): string => paragraphs(masks.text, "Point at the gaps in these ideas. Add no idea.");
  const chair = await room.ask("gaps", CHAIR, { round: title, shape: gaps, prompt });
  return masks.restore(chair?.answer.gaps ?? []);
}

/** After the ideas that each had alone: build on the others', then cluster and deepen. */
export async function buildTogether(
  room: Meeting,
  method: Method,
  voices: Voice<Thought>[],
): Promise<Voice<Thought>[]> {
  const members = voices.map((voice) => ({ seat: voice, said: textOf(voice) }));
  const terms = { round: `${method.title}: building on each other`, task: BUILD_TASK, atLeastOne: true };
  const [{ seats, letters }, questions] = await awaitAll([
    exchange(room, "build", members, terms),
    askChairForGaps(room, method, voices),
  ]);
  const task = paragraphs(
    tagged("gaps", questions.join("\n")),
    DEEPEN_TASK,
    method.isReviewing && "Your findings are on file, so leave `findings` empty.",
  );
  const deepened = await room.fanOut("deepen", seats, {
    round: `${method.title}: clustered and deepened`,
    shape: method.thought,
    optional: true,
    prompt: ({ name }) => paragraphs(delivered(letters, name), task),
  });
  return voices.map((voice) => deepened.find(({ name }) => name === voice.name) ?? voice);
}
