import { paragraphs, tagged } from "../../common/tagged.ts";
import { ground } from "../../findings/ground.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import type { Seat } from "../../meeting/types.ts";
import { type Block, labelled } from "../../report/blocks.ts";
import { mostSayRethink } from "../../rounds/followed.ts";
import type { ChangeRead } from "../../rounds/read-in-parts.ts";
import { type Stand, tally } from "../../rounds/stances.ts";
import type { Synthesis } from "../../rounds/synthesise.ts";
import type { Input } from "../mode.ts";
import { argue, argueIfInDoubt, type Concluded } from "./argue.ts";
import { conclude, finalStands, type Hearing, retryWhileUnsure } from "./conclude.ts";
import { type Conclusion, type Method, standOf, textOf } from "./method.ts";
import type { ThinkFlag } from "./methods.ts";
import { buildTogether } from "./teamwork.ts";

/** One link of a chain. `handoff` is the result of the link before it, if there is one. */
export type Assignment = { method: Method; frame: string; seats: Seat[]; handoff: string; isTeam: boolean };

export type MethodResult = Synthesis<Conclusion> & {
  title: string;
  frame: string;
  stands: Stand[];
  tally: string;
  /** Most seats hold that the approach of the change is wrong. */
  rejectsChange: boolean;
  blocks: Block[];
};

const roundOf = ({ title }: Method): string => `${title}: each seat's answer`;

/** Without a conclusion, the seats' own answers are shown. */
function blocksOf(method: Method, answer: Conclusion | undefined): Block[] {
  if (!answer) return [{ round: roundOf(method) }];
  return [
    answer.answer,
    labelled("Confidence", answer.confidence),
    ...(method.blocks?.(answer) ?? []),
    ...titledFields(method.conclusion.schema, answer),
  ];
}

async function reachConclusion(heard: Hearing, { debate, think }: Input<ThinkFlag>["flags"]): Promise<Concluded> {
  const hearing = debate ? await argue(heard) : heard;
  const first = { hearing, judged: await conclude(hearing, "synthesis"), note: "" };
  const concluded = think ? await argueIfInDoubt(first) : first;
  if (!hearing.method.isCounted) return concluded;
  return { ...concluded, judged: await retryWhileUnsure(concluded.hearing, concluded.judged) };
}

/** Seats work on one frame without seeing each other, and the chair makes one result of what they bring. */
export async function runMethod(
  read: ChangeRead,
  { source, flags, earlierFindings }: Input<ThinkFlag>,
  { method, frame, seats, handoff, isTeam }: Assignment,
): Promise<MethodResult> {
  const { title, isReviewing } = method;
  const aside = read.aside.within(title);
  const framed = paragraphs(tagged("earlier_result", handoff), tagged("frame", frame));
  const subject = handoff ? "<earlier_result>" : "<topic>, or on the conversation itself if there is none";
  const alone = await (isReviewing ? read.room.within(title) : aside).fanOut("blind", seats, {
    round: roundOf(method),
    shape: method.thought,
    continues: isTeam || !!flags.debate,
    prompt: () => paragraphs(framed, `Work on the ${subject}. ${method.task}`),
  });
  const voices = isTeam && alone.length > 1 ? await buildTogether(aside, method, alone) : alone;

  const reported = alone.map(({ name, answer }) => ({ seat: name, findings: answer.findings ?? [] }));
  const heard: Hearing = {
    room: aside,
    source,
    method,
    background: paragraphs(read.digest, framed),
    opening: voices.map((voice) => ({ ...standOf(voice), voice, says: textOf(voice) })),
    claims: isReviewing ? await ground(aside, source, [...read.raised, ...reported]) : [],
    earlierFindings: isReviewing ? earlierFindings : [],
  };
  const { hearing, judged, note } = await reachConclusion(heard, flags);
  const stands = finalStands(hearing);
  return {
    ...judged,
    title,
    frame,
    stands,
    tally: method.isCounted ? tally(stands) : "",
    rejectsChange: mostSayRethink(alone.map(({ answer }) => answer.on_change ?? "")),
    blocks: [...blocksOf(method, judged.answer), note, ...(hearing.debated?.blocks ?? [])],
  };
}
