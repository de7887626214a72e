import { CHAIR } from "../../rounds/chair.ts";
import { debate } from "../../rounds/debate.ts";
import type { Synthesis } from "../../rounds/synthesise.ts";
import { conclude, type Hearing } from "./conclude.ts";
import type { Conclusion } from "./method.ts";

const ATTACK =
  "Restate where you stand. Attack the weakest assumption of one other voice, and offer an alternative. Then concede what you must, defend what you can, and revise.";

/** `note` says why a debate did or did not start by itself. */
export type Concluded = { hearing: Hearing; judged: Synthesis<Conclusion>; note: string };

export async function argue(hearing: Hearing): Promise<Hearing> {
  const { room, opening, method } = hearing;
  if (opening.length < 2) return hearing;
  return { ...hearing, debated: await debate(room, opening, { opening: ATTACK, title: `${method.title}: debate` }) };
}

function doubtIn(answer: Conclusion | undefined): string | undefined {
  if (answer?.irreconcilable) return "the positions could not be reconciled";
  return answer?.confidence === "low" ? "the chair's confidence was low" : undefined;
}

async function canAffordDebate({ room, source, opening }: Hearing): Promise<boolean> {
  const seats = [...opening.map(({ voice }) => voice), CHAIR];
  const oneRound = room.estimate(seats, source.packet.overview + opening.map(({ says }) => says).join("\n"));
  return (await room.spare("debate budget")) > 2 * oneRound;
}

/** A chair in doubt has the seats debate, if the budget allows, and then concludes again. */
export async function argueIfInDoubt(before: Concluded): Promise<Concluded> {
  const doubt = doubtIn(before.judged.answer);
  if (!doubt || before.hearing.debated || before.hearing.opening.length < 2) return before;
  if (!(await canAffordDebate(before.hearing)))
    return { ...before, note: `The budget did not allow a debate, although ${doubt}.` };

  const hearing = await argue(before.hearing);
  const after = await conclude(hearing, "synthesis after debate");
  return { hearing, judged: after.answer ? after : before.judged, note: `A debate was started because ${doubt}.` };
}
