import { type Claim, counts, type Finding } from "../../findings/finding.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import { type Block, folded, md, section } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import type { Debate } from "../../rounds/debate.ts";
import { camps, leadingStance, type Stand, sameStance, tally, withoutWinners } from "../../rounds/stances.ts";
import type { Synthesis } from "../../rounds/synthesise.ts";
import type { Input } from "../mode.ts";
import { type Summary, synthesis } from "./answers.ts";
import { needsMap } from "./tasks.ts";

export const ROUND = "Positions";

/** All that a council has heard and ruled. */
export type Heard = Synthesis<Summary> & { stands: Stand[]; claims: Claim[]; debated: Debate | undefined; why: string };

const needsFixing = (finding: Finding): boolean => counts(finding) && finding.severity !== "nit";

const countedStands = ({ stands, relapsed }: Heard): Stand[] => stands.filter(({ seat }) => !relapsed.includes(seat));

const tallyNotes = ({ refuted, relapsed }: Heard): string[] => [
  ...refuted.map((seat) => `${seat}'s findings were all set aside`),
  ...relapsed.map((seat) => `${seat} raised again what it had conceded, and is not counted`),
];

function yourCall(answer: Summary | undefined, offer: string): Block | undefined {
  if (!answer || answer.options.length < 2) return undefined;
  const rows = answer.options.map(({ option, gains, gives_up }) => [option, gains, gives_up]);
  return section("Your call", md`${answer.question} ${offer}`, { table: [["Option", "Gains", "Gives up"], ...rows] });
}

const debateOffer = ({ stands, debated }: Heard): string =>
  camps(stands).length > 1 && !debated ? "`/council --debate` has them argue it out." : "";

function mapOf({ answer }: Heard, { source }: Input): Block {
  const rows = needsMap(source.packet) ? (answer?.map ?? []) : [];
  const list = rows.map(({ where, what }) => md`${{ code: where.replaceAll("`", "") }}: ${what}`);
  return folded("What changed where, in reading order", { list, style: "numbers" });
}

/** What every council's outcome has. `winner` is the stance that is no dissent. */
function outcomeOf(heard: Heard, winner: string | undefined): Outcome {
  const { answer, stands, debated, findings, settled, why } = heard;
  const method = debated?.rounds ? "first without seeing each other, then in debate" : "each without seeing the others";
  return {
    findings,
    settled,
    stands: stands.map(({ seat, stance, position }) => ({ seat, stance, position })),
    dissent: withoutWinners(heard.dissent, stands, winner),
    objects: !!answer?.own_note.trim(),
    method: `${why}, ${method}`,
    blocks: [
      section(ROUND, { round: ROUND }),
      ...(debated?.blocks ?? []),
      section("Synthesis", ...(answer ? titledFields(synthesis.schema, answer) : [])),
    ],
  };
}

export function questionOutcome(heard: Heard, input: Input): Outcome {
  const stands = countedStands(heard);
  const call = yourCall(heard.answer, debateOffer(heard));
  return {
    ...outcomeOf(heard, leadingStance(stands)),
    headline: tally(stands),
    tally: tallyNotes(heard).join(" · "),
    lead: call ? [call] : [],
    closing: [call ? "" : debateOffer(heard), mapOf(heard, input)],
  };
}

/** The seats that are against merging for a reason that is no finding, if they are the most. */
function objectors(heard: Heard): Stand[] {
  const stands = countedStands(heard);
  const raisedNothing = (seat: string): boolean => !heard.claims.some((claim) => claim.seat === seat);
  const against = stands.filter(
    ({ seat, stance }) => sameStance(stance, "rethink") || (sameStance(stance, "fix first") && raisedNothing(seat)),
  );
  return against.length > stands.length / 2 ? against : [];
}

/** The stance that the checked findings bear out, which need not be that of most seats. */
function reviewWinner(heard: Heard): string | undefined {
  const against = objectors(heard);
  if (against.length > 0) return leadingStance(against);
  const upholdsEarlier = heard.settled.some(({ how }) => how === "raised again") || heard.repeated.some(needsFixing);
  return heard.findings.some(needsFixing) || upholdsEarlier ? "fix first" : "ship";
}

export function reviewOutcome(heard: Heard, input: Input): Outcome {
  const { topic, since } = input.source.packet;
  const { answer, findings, settled } = heard;
  const outcome = outcomeOf(heard, reviewWinner(heard));
  const stands = countedStands(heard);
  const objections = [tally(objectors(heard)), outcome.objects ? "a warning from the chair" : ""].filter(Boolean);
  const headline = findings.some(needsFixing) ? "" : objections.join(" · ");
  const counted = tally(stands) + (since && stands.length > 0 ? " on the new commits" : "");

  const isFixed = ({ id }: Finding): boolean => settled.some((each) => each.id === id && each.how === "fixed");
  const open = [...findings, ...input.earlierFindings.filter((finding) => !isFixed(finding))].filter(counts);
  const allShip = stands.every(({ stance }) => sameStance(stance, "ship"));
  return {
    ...outcome,
    ...(headline && { headline }),
    tally: [counted === headline ? "" : counted, ...tallyNotes(heard)].filter(Boolean).join(" · "),
    objects: objections.length > 0,
    calm: !topic && !!answer && allShip && open.length + objections.length === 0,
    closing: [yourCall(answer, debateOffer(heard)) ?? "", mapOf(heard, input)],
  };
}
