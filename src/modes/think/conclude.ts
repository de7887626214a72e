import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Claim, Finding } from "../../findings/finding.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Source } from "../../packet/source.ts";
import type { Debate, Debater } from "../../rounds/debate.ts";
import { dissentFromResult, FOLLOWS_RULE } from "../../rounds/followed.ts";
import { objectionOf, type Stand, tally } from "../../rounds/stances.ts";
import { type Synthesis, synthesise } from "../../rounds/synthesise.ts";
import type { Conclusion, Method } from "./method.ts";

const MAX_PASSES = 3;

/** All that the chair of one method has before it. */
export type Hearing = {
  room: Meeting;
  source: Source;
  method: Method;
  /** The frame, the last method's result and the notes on a large change. */
  background: string;
  opening: Debater[];
  debated?: Debate | undefined;
  claims: Claim[];
  earlierFindings: Finding[];
};

export const finalStands = ({ debated, opening }: Hearing): Stand[] =>
  (debated?.closing ?? opening).map(({ seat, stance, position }) => ({ seat, stance, position }));

/** The audits are left out, since they name the seats. */
function describePass({ dissent: _, ...pass }: Conclusion): string {
  return tagged("unsure_pass", JSON.stringify({ ...pass, audits: undefined }));
}

export async function conclude(
  hearing: Hearing,
  key: string,
  unsure: Conclusion[] = [],
): Promise<Synthesis<Conclusion>> {
  const { room, source, method, background, opening, debated, claims, earlierFindings } = hearing;
  const stands = finalStands(hearing);
  const judged = await synthesise(room, source, key, {
    shape: method.conclusion,
    task: paragraphs(
      background,
      method.isCounted && tagged("count", tally(stands)),
      ...unsure.map(describePass),
      unsure.length > 0 && "Each <unsure_pass> is an earlier attempt at your task. Audit it like any other answer.",
      method.chairTask,
      debated && "Keep only what survived the debate.",
      FOLLOWS_RULE,
    ),
    statements: opening.map(({ seat, says }) => ({ seat, text: paragraphs(says, debated?.argued(seat)) })),
    objections: [...stands.map(objectionOf), ...(debated?.objections ?? [])],
    claims,
    earlierFindings,
    ...(method.check && { check: method.check }),
  });
  return { ...judged, dissent: dissentFromResult(judged.dissent, stands, judged.answer?.follows) };
}

/** While the chair is unsure, its attempt joins the answers and it tries again. */
export async function retryWhileUnsure(hearing: Hearing, first: Synthesis<Conclusion>): Promise<Synthesis<Conclusion>> {
  const unsure: Conclusion[] = [];
  let latest = first;
  for (let pass = 2; pass <= MAX_PASSES; pass++) {
    if (latest.answer?.confidence !== "low") break;
    unsure.push(latest.answer);
    const again = await conclude(hearing, `pass ${pass}`, unsure);
    if (!again.answer) break;
    latest = again;
  }
  return latest;
}
