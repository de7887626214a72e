import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { choice, points, prose, required, titledFields } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { type Block, section } from "../../report/blocks.ts";
import { mostSayRethink } from "../../rounds/followed.ts";

const ROUND = "Stress test";

const ATTACKERS: Seat[] = [
  {
    name: "Red team",
    tier: "heavy",
    role: "You are the red team. Grade each assumption that the conclusion rests on as solid, shaky or unfounded, and name the likeliest way that it fails.",
  },
  {
    name: "Pre-mortem",
    tier: "heavy",
    role: "It is a year on. The conclusion was followed, and it failed. Tell how, as a chain of ordinary events, and say which assumptions gave way.",
  },
];

const schema = z.object({
  assumptions: points("Assumptions", "Each with its grade."),
  failure: required("How it fails, in at most 60 words."),
  change: prose("Change now", 'What to do differently today, or "".'),
  call: choice(["go", "go with changes", "rethink"]),
});

export const attack = shape({
  name: "submit_attack",
  description: "Your attack on the conclusion.",
  schema,
  words: (answer) => ({ tags: [answer.call], lead: answer.failure, rest: titledFields(schema, answer) }),
});

export type Stressed = { block: Block; saysRethink: boolean };

export async function stress(room: Meeting, conclusion: string): Promise<Stressed> {
  const prompt = (): string => paragraphs(tagged("conclusion", conclusion), "Attack this conclusion.");
  const voices = await room.fanOut("stress", ATTACKERS, { round: ROUND, shape: attack, prompt, optional: true });
  const calls = voices.map(({ answer }) => answer.call);
  return { block: section(ROUND, { round: ROUND }), saysRethink: mostSayRethink(calls) };
}
