import { paragraphs, tagged } from "../../common/tagged.ts";
import { FINDING_RULES } from "../../findings/schema.ts";
import type { Seat } from "../../meeting/types.ts";
import type { Packet } from "../../packet/packet.ts";
import type { Effort, Input } from "../mode.ts";
import type { Seating } from "./seating.ts";

/** How many rounds of lookups a seat, or the chair, may take on a change. Each costs a whole model turn. */
export const LOOKUP_ROUNDS: Record<Effort, number> = { quick: 1, standard: 3, thorough: 8 };

/** From this many files on, the verdict has a map of the change. */
const MAPPED_FILES = 12;

const CONTRARIAN =
  "You are also the contrarian. Work out what the obvious answer is. In `against`, say what you would do instead and the strongest honest reason, in at most 30 words. Give only that case: do not introduce it or rebut it. Invent no defect for it, and keep your own stance honest.";

const MAP =
  "This change is large, so give a map: three to seven rows, in the order in which to read them. `where` is one file or folder, and `what` says what changed there in at most 15 words.";

function subjectOf({ topic, isChange }: Packet): string {
  if (topic) return "Answer the <topic>.";
  return isChange ? "Review this change." : "Answer the question that this issue raises.";
}

function lookupAdvice({ tier }: Seat, effort: Effort): string {
  if (effort === "thorough") return "This is a thorough review. Look up every caller and definition that you doubt.";
  if (tier === "fast")
    return "Yours is the quick reading: answer now, from the code shown, with no lookups. The chair checks each finding against the repository, so if one rests on code that you cannot see, say so in it.";
  return "Yours is the close reading: a defect that you miss is likely to ship. So leave no defect to others: trace each changed function on a concrete input, with its edge cases, its error paths and its callers. If findings turn on code that you cannot see, look it all up in one round, and then answer.";
}

export function seatTask(seat: Seat, { contrarian, options, effort }: Seating, packet: Packet): string {
  const listed = options.map((option) => `- ${option}`).join("\n");
  return paragraphs(
    subjectOf(packet),
    "Others are answering from other angles at the same time. Your own questions shape your position, but never keep quiet about a real defect because it is someone else's field.",
    listed && `The options:\n${listed}`,
    packet.isChange && FINDING_RULES,
    !packet.topic && packet.parts.length === 1 && lookupAdvice(seat, effort),
    seat.name === contrarian && CONTRARIAN,
  );
}

export const needsMap = ({ parts }: Packet): boolean =>
  new Set(parts.flatMap(({ paths }) => paths)).size >= MAPPED_FILES;

export function chairTask({ source: { packet }, earlier }: Input, digest: string): string {
  return paragraphs(
    digest,
    !packet.isChange && earlier && tagged("earlier_verdict", earlier.text),
    packet.isChange &&
      "Rule from the code above. Look something up only if a blocker, or whether a finding is true at all, turns on code that is not here.",
    "Say what became of each <dissent>. Then sum up for a person who has ten seconds and has already read the findings and the positions.",
    needsMap(packet) && MAP,
  );
}
