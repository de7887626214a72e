import { paragraphs, tagged } from "../common/tagged.ts";
import type { Claim } from "../findings/finding.ts";
import { claimText } from "../findings/ground.ts";
import type { Meeting, Seat, Voice } from "../meeting/types.ts";
import { type Block, section } from "../report/blocks.ts";
import { faultIn, type Rebuttal, rebuttal } from "./rebuttal.ts";
import { type Assigned, objectionsIn, rowOf, type Speech, withDisputes, wordsOf } from "./speeches.ts";
import { camps, type Objection, type Stand, sameStance } from "./stances.ts";

const ROUNDS = 2;
const FIRST_TASK = "Restate where you stand, then rebut or concede. Move for evidence only, and never for company.";
const LAST_TASK =
  "This is the last round. Converge if you honestly can. If not, say exactly where you stand firm, and what would move you.";

/** `says` is what the others have not heard from it yet. */
export type Debater = Stand & { voice: Seat; says: string };

export type DebateOptions = {
  claims?: Claim[];
  /** The stances that may be taken, if the list is closed. */
  stances?: readonly string[] | undefined;
  assigned?: Assigned;
  /** The task of the first round. */
  opening?: string;
  title?: string;
};

export type Debate = {
  closing: Stand[];
  /** What each seat argued, for the chair. */
  argued(seat: string): string;
  objections: Objection[];
  claims: Claim[];
  rounds: number;
  blocks: Block[];
};

const allAgree = (stands: Stand[]): boolean => camps(stands).length === 1;

function promptFor(seat: string, round: number, present: Debater[], options: DebateOptions): string {
  const { claims = [], opening = FIRST_TASK, assigned } = options;
  const others = present.filter((other) => other.seat !== seat);
  const news = others.map(({ stance, says }) => tagged("voice", says, { stance }));
  if (round > 1) return paragraphs("The other voices answered:", ...news, LAST_TASK);
  return paragraphs(
    "The blind round is over. The other voices said:",
    ...news,
    ...claims.filter((claim) => claim.seat !== seat).map((claim) => claimText(claim)),
    opening,
    assigned?.seat === seat &&
      `Nobody backed "${assigned.option}". You are assigned to make its best honest case as your argument. Your stance stays your own.`,
  );
}

function hearRound(
  room: Meeting,
  round: number,
  present: Debater[],
  options: DebateOptions,
): Promise<Voice<Rebuttal>[]> {
  const shuffled = room.shuffle("debaters", present);
  const heldBy = (name: string): string => present.find(({ seat }) => seat === name)?.stance ?? "";
  const seats = present.map(({ voice }) => voice);
  return room.fanOut(`debate-${round}`, seats, {
    round: `${options.title ?? "Debate"}, round ${round}`,
    shape: rebuttal,
    optional: true,
    continues: round < ROUNDS,
    turns: 2,
    prompt: ({ name }) => promptFor(name, round, shuffled, options),
    check: (answer, { name }) => faultIn(answer, heldBy(name), options.stances),
  });
}

/** Up to two rounds in which each seat goes on with its own conversation, and hears only what is new. */
export async function debate(room: Meeting, openers: Debater[], options: DebateOptions = {}): Promise<Debate> {
  const { assigned, claims = [] } = options;
  const latest = new Map(openers.map((opener) => [opener.seat, opener]));
  const speeches: Speech[] = [];
  const hasSubject = !allAgree(openers) || !!assigned || claims.length > 0;
  let present = hasSubject ? openers : [];
  let rounds = 0;

  while (present.length >= 2 && rounds < ROUNDS) {
    rounds += 1;
    const voices = await hearRound(room, rounds, present, options);
    present = [];
    for (const { answer, ...voice } of voices) {
      const seat = voice.name;
      const speech = { seat, round: rounds, held: latest.get(seat)?.stance ?? "", answer };
      const debater = { seat, voice, stance: answer.stance, position: answer.position, says: wordsOf(speech) };
      speeches.push(speech);
      latest.set(seat, debater);
      present.push(debater);
    }
    const someoneMoved = speeches.some(({ held, answer }) => !sameStance(held, answer.stance));
    // An assigned case has not been heard until the others have had a round to answer it.
    if (!assigned && (!someoneMoved || allAgree([...latest.values()]))) break;
  }

  const argumentOf = (speech: Speech): string =>
    `Debate round ${speech.round}, now "${speech.answer.stance}": ${wordsOf(speech)}`;
  const table = [["Seat", "Opened", "Closed"], ...openers.map((opener) => rowOf(opener, speeches, assigned))];
  return {
    closing: [...latest.values()].map(({ seat, stance, position }) => ({ seat, stance, position })),
    argued: (seat) => paragraphs(...speeches.filter((speech) => speech.seat === seat).map(argumentOf)),
    objections: speeches.flatMap((speech) => objectionsIn(speech, assigned)),
    claims: claims.map((claim) => withDisputes(claim, speeches)),
    rounds,
    blocks: [rounds > 0 ? section("Debate", { table }) : "There was nothing to debate."],
  };
}
