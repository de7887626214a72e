import { capitalised } from "../../common/text.ts";
import type { AnswerOf } from "../../meeting/answer-schema.ts";
import { type Block, folded, labelled, md, section } from "../../report/blocks.ts";
import type { Outcome } from "../../report/report.ts";
import { dissentFromResult, mostSayRethink } from "../../rounds/followed.ts";
import { type Stand, tally } from "../../rounds/stances.ts";
import type { Synthesis } from "../../rounds/synthesise.ts";
import type { Agenda } from "./agenda.ts";
import type { summary } from "./answers.ts";
import type { Course } from "./course.ts";

type Summary = AnswerOf<typeof summary>;

const METHODS = {
  solo: "each without seeing the others",
  phased: "one hat at a time",
  team: "one hat at a time, answering each other",
};

function methodOf({ mode, inSubGroups, lenses }: Agenda): string {
  if (!inSubGroups) return METHODS[mode];
  return `${lenses.length} members, with one call and so one voice for each sub-group`;
}

export const teamOf = ({ lenses }: Agenda): Block => ({
  list: lenses.map(({ name, why }) => (why ? md`**${name}:** ${why}` : md`**${name}**`)),
});

const recommendationIn = (answer: Summary): Block =>
  section(
    "Recommendation",
    answer.recommendation,
    labelled("Strongest case against", answer.case_against),
    md`**${capitalised(answer.confidence)} confidence.** ${answer.confidence_reason}`,
    labelled("What would reverse it", answer.reverse_if),
  );

const detailsIn = (answer: Summary): Block[] => [
  section("Next steps", labelled("Now", answer.now), labelled("Later", answer.later), labelled("Watch", answer.watch)),
  section("What each hat found", {
    list: answer.by_hat.map(({ hat, finding }) => md`**${capitalised(hat)}:** ${finding}`),
  }),
  section("Where the team agreed", { list: answer.agreed }),
  section("Where it disagreed", { list: answer.disagreed }),
];

export function huddleOutcome(agenda: Agenda, course: Course, stands: Stand[], judged: Synthesis<Summary>): Outcome {
  const { answer, findings, settled, dissent } = judged;
  const counted = agenda.inSubGroups ? `Members: ${tally(stands)}` : tally(stands);
  return {
    headline: answer?.headline ?? "no summary",
    tally: agenda.options.length > 0 ? counted : "",
    method: methodOf(agenda),
    lead: answer ? [recommendationIn(answer)] : [],
    blocks: [...(answer ? detailsIn(answer) : []), section("Changes to the agenda", { list: course.changes })],
    closing: [
      folded("Topic and team", labelled("Topic", agenda.subject), teamOf(agenda)),
      folded("The chair's summary of each hat", ...course.phases.map(({ round, summary }) => labelled(round, summary))),
    ],
    findings,
    settled,
    stands,
    dissent: dissentFromResult(dissent, stands, answer?.follows),
    objects: mostSayRethink(stands.map(({ stance }) => stance)),
  };
}
