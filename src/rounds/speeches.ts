import { paragraphs } from "../common/tagged.ts";
import type { Claim } from "../findings/finding.ts";
import { type Inline, md } from "../report/blocks.ts";
import { concessionIn, type Rebuttal } from "./rebuttal.ts";
import { type Objection, type Stand, sameStance } from "./stances.ts";

/** One seat's answer in one round of a debate, and the stance that it held until then. */
export type Speech = { seat: string; round: number; held: string; answer: Rebuttal };

/** A seat that is to argue for an option that nobody backed. */
export type Assigned = { seat: string; option: string } | undefined;

export function wordsOf({ answer, held }: Speech): string {
  const disputes = answer.on_findings.map(({ id, reply }) => `On ${id}: ${reply}`);
  return paragraphs(answer.argument, concessionIn(answer, held), ...disputes);
}

export function objectionsIn({ seat, round, held, answer }: Speech, assigned: Assigned): Objection[] {
  const conceded = concessionIn(answer, held);
  const said: string[] = [];
  if (conceded) said.push(`(concedes) ${conceded}`);
  if (round === 1 && assigned?.seat === seat) said.push(`(assigned to argue ${assigned.option}) ${answer.argument}`);
  return said.map((words) => ({ seat, words, fromDebate: true }));
}

/** The claim, with what other seats said against it. */
export function withDisputes(claim: Claim, speeches: Speech[]): Claim {
  const byOthers = speeches.filter(({ seat }) => seat !== claim.seat);
  const disputes = byOthers.flatMap(({ seat, answer }) =>
    answer.on_findings
      .filter(({ id }) => id === claim.label)
      .map(({ reply }) => ({ seat, act: "replied in debate", text: reply })),
  );
  return { ...claim, replies: [...claim.replies, ...disputes] };
}

/** A seat, and the stances with which it opened and closed. */
export function rowOf({ seat, stance }: Stand, speeches: Speech[], assigned: Assigned): Inline[] {
  const own = speeches.filter((speech) => speech.seat === seat);
  const notes: string[] = [];
  if (assigned?.seat === seat) notes.push(`(assigned to argue ${assigned.option})`);
  if (own.some(({ held, answer }) => !sameStance(answer.held_stance, held)))
    notes.push("(unreliable: it misstated its own stance)");
  return [md`**${seat}** ${notes.join(" ")}`, stance, own.at(-1)?.answer.stance ?? stance];
}
