import * as z from "zod";
import { paragraphs, tagged } from "../common/tagged.ts";
import type { Claim } from "../findings/finding.ts";
import { claimText } from "../findings/ground.ts";
import { required } from "../meeting/answer-fields.ts";
import { shape } from "../meeting/answer-schema.ts";
import type { Meeting, Seat } from "../meeting/types.ts";
import { type Block, labelled, md } from "../report/blocks.ts";
import { camps, type Stand, sameStance } from "./stances.ts";
import type { Objection } from "./synthesise.ts";

const ROUNDS = 2;

export const rebuttal = shape({
  name: "submit_rebuttal",
  description: "Your turn in the debate.",
  schema: z.object({
    held_stance: required("The stance of your last answer, word for word."),
    held_position: required("Your last position, in one line."),
    argument: required(
      "Rebut the strongest point against you, or say why it holds. Only what is new, in at most 100 words.",
    ),
    concession: z
      .string()
      .describe('What you concede this round, in at most 20 words, or "". Concede only what changes your advice.'),
    on_findings: z
      .array(z.object({ id: z.string(), reply: z.string() }))
      .describe("Only others' findings that you dispute, or can add evidence to."),
    stance: required("Your stance now. If it is unchanged, or is now another voice's, copy it word for word."),
    position: required("Your position now, in one or two sentences."),
    evidence: z
      .string()
      .describe(
        'If your stance changed, the fact that changed it, in at most 25 words. That others disagree is not one. Otherwise "".',
      ),
  }),
  words: (answer) => ({
    tags: [answer.stance],
    lead: answer.argument,
    rest: [
      labelled("Held", `${answer.held_stance}: ${answer.held_position}`),
      labelled("Concedes", answer.concession),
      labelled("Moved by", answer.evidence),
      labelled("Now", answer.position),
      { list: answer.on_findings.map(({ reply }) => reply) },
    ],
  }),
});

/** `says` is what the others have not heard from it yet. */
export type Debater = Stand & { voice: Seat; says: string };

export type Terms = {
  claims?: Claim[];
  /** The stances that may be taken, if the list is closed. */
  stances?: readonly string[] | undefined;
  /** A seat that is to argue for an option that nobody backed. */
  assigned?: { seat: string; option: string } | undefined;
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

/** Up to two rounds in which each seat goes on with its own conversation, and hears only what is new. */
export async function debate(room: Meeting, openers: Debater[], terms: Terms = {}): Promise<Debate> {
  const { stances, assigned } = terms;
  const claims = (terms.claims ?? []).map((claim) => ({ ...claim, replies: [...claim.replies] }));
  const seats = new Map(
    openers.map((opener) => [opener.seat, { ...opener, argued: [] as string[], unreliable: false }]),
  );
  const objections: Objection[] = [];
  const agreed = (): boolean => camps([...seats.values()]).length === 1;
  const open = claims.filter(({ anchor }) => anchor);
  let present = agreed() && !assigned && open.length === 0 ? [] : [...seats.values()];
  let rounds = 0;

  while (present.length >= 2 && rounds < ROUNDS) {
    const first = ++rounds === 1;
    const news = room
      .shuffle("debaters", openers)
      .flatMap(({ seat }) => present.filter((debater) => debater.seat === seat));
    const voices = await room.fanOut(
      `debate-${rounds}`,
      present.map(({ voice }) => voice),
      {
        round: `${terms.title ?? "Debate"}, round ${rounds}`,
        shape: rebuttal,
        optional: true,
        continues: first,
        turns: 2,
        prompt: ({ name }) =>
          paragraphs(
            first ? "The blind round is over. The other voices said:" : "The other voices answered:",
            ...news.map(({ seat, stance, says }) => seat !== name && tagged("voice", says, { stance })),
            ...open.map((claim) => first && claim.seat !== name && claimText(claim, false)),
            first &&
              (terms.opening ??
                "Restate where you stand, then rebut or concede. Move for evidence only, and never for company."),
            first &&
              assigned?.seat === name &&
              `Nobody backed "${assigned.option}". You are assigned to make its best honest case as your argument. Your stance stays your own.`,
            !first &&
              "This is the last round. Converge if you honestly can. If not, say exactly where you stand firm, and what would move you.",
          ),
        check: ({ stance, evidence }, { name }) => {
          if (stances && !stances.some((each) => sameStance(each, stance)))
            return `the stance was not one of: ${stances.join(", ")}`;
          return (
            !sameStance(stance, seats.get(name)?.stance ?? "") &&
            !evidence.trim() &&
            "the stance changed, or was reworded, with no evidence named"
          );
        },
      },
    );

    let moved = false;
    present = voices.flatMap(({ answer, ...voice }) => {
      const debater = seats.get(voice.name);
      if (!debater) return [];
      const { stance, position, argument, concession, evidence } = answer;
      const changed = !sameStance(stance, debater.stance);
      moved ||= changed;
      debater.unreliable ||= !sameStance(answer.held_stance, debater.stance);
      const conceded = [concession, changed && `Moved from "${debater.stance}" to "${stance}": ${evidence}`]
        .filter(Boolean)
        .join(" ");
      if (conceded) objections.push({ seat: voice.name, words: `(concedes) ${conceded}`, fromDebate: true });
      if (first && assigned?.seat === voice.name)
        objections.push({
          seat: voice.name,
          words: `(assigned to argue ${assigned.option}) ${argument}`,
          fromDebate: true,
        });
      for (const { id, reply } of answer.on_findings) {
        open
          .find(({ label, seat }) => label === id && seat !== voice.name)
          ?.replies.push({ seat: voice.name, act: "replied in debate", text: reply });
      }
      const says = paragraphs(argument, conceded, ...answer.on_findings.map(({ id, reply }) => `On ${id}: ${reply}`));
      debater.argued.push(`Debate round ${rounds}, now "${stance}": ${says}`);
      return Object.assign(debater, { voice, stance, position, says });
    });
    // An assigned case has not been heard until the others have had a round to answer it.
    if (!assigned && (!moved || agreed())) break;
  }

  const rows = openers.map(({ seat, stance }) => {
    const { unreliable, stance: closing = "" } = seats.get(seat) ?? {};
    const notes = [
      assigned?.seat === seat && `assigned to argue ${assigned.option}`,
      unreliable && "unreliable: it misstated its own stance",
    ];
    return [md`**${seat}** ${notes.flatMap((note) => (note ? `(${note})` : [])).join(" ")}`, stance, closing];
  });
  return {
    closing: [...seats.values()].map(({ seat, stance, position }) => ({ seat, stance, position })),
    argued: (seat) => paragraphs(...(seats.get(seat)?.argued ?? [])),
    objections,
    claims,
    rounds,
    blocks: rounds
      ? [{ title: "Debate", blocks: [{ table: [["Seat", "Opened", "Closed"], ...rows] }] }]
      : ["There was nothing to debate."],
  };
}
