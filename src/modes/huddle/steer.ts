import { paragraphs, tagged } from "../../common/tagged.ts";
import type { AnswerOf } from "../../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../../meeting/types.ts";
import { CHAIR, unnamed } from "../../rounds/chair.ts";
import { steering } from "./answers.ts";
import { type Phase, spokenIn } from "./course.ts";
import { type Hat, hatName } from "./hats.ts";

/** The chair's answer after a phase, with the members' names. It keeps its own synopsis without them. */
export type Steered = AnswerOf<typeof steering> & { unnamedSynopsis: string };

/** The hats still to be worn. */
export type Ahead = { hats: Hat[]; hasAddedGreen: boolean };

export async function askChairToSteer(
  room: Meeting,
  members: Seat[],
  phase: Omit<Phase, "summary">,
  { hats }: Ahead,
  unnamedSynopsis: string,
): Promise<Steered | undefined> {
  const { round } = phase;
  const statements = members.map(({ name }) => ({ seat: name, text: spokenIn(phase, name) }));
  // One key for all phases, so that a label means the same member throughout the synopsis.
  const masks = unnamed(room, "members", statements);
  const coming = hats.length > 0 ? `Still to come: ${hats.map(hatName).join(", ")}.` : "No hat is left on the agenda.";
  const task = `You wear the Blue hat. That was the ${round}. ${coming} Sum it up and steer.`;
  const chair = await room.ask(`${round}/chair`, CHAIR, {
    round,
    shape: steering,
    turns: 1,
    prompt: () => paragraphs(tagged("synopsis", unnamedSynopsis), masks.text, task),
  });
  return chair && { ...masks.restore(chair.answer), unnamedSynopsis: chair.answer.synopsis };
}

/** The agenda as the chair has changed it, and a note that says so. Green gets one more pass at most. */
export function revised(ahead: Ahead, { next, why }: Steered): { ahead: Ahead; note?: string } {
  const { hats, hasAddedGreen } = ahead;
  if (next === "second green pass" && !hasAddedGreen)
    return { ahead: { hats: [...hats, "green"], hasAddedGreen: true }, note: `Added a pass for the Green hat: ${why}` };

  const isSkipping = next === "conclude" || next === "skip the next hat";
  if (!isSkipping || hats.length === 0) return { ahead };
  const skipped = next === "conclude" ? hats : hats.slice(0, 1);
  return {
    ahead: { hats: hats.slice(skipped.length), hasAddedGreen },
    note: `Skipped the ${skipped.map(hatName).join(", ")}: ${why}`,
  };
}
