import { paragraphs } from "../../common/tagged.ts";
import { capitalised } from "../../common/text.ts";
import { ground } from "../../findings/ground.ts";
import type { AnswerOf } from "../../meeting/answer-schema.ts";
import { type Block, folded, joined, labelled, md, section } from "../../report/blocks.ts";
import { messages } from "../../rounds/peer-messages.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { minority, tally } from "../../rounds/stances.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import { askBack, type Run } from "../mode.ts";
import { type Agenda, setAgenda } from "./agenda.ts";
import { contribution, groupContribution, steering, summary } from "./answers.ts";
import { hatName } from "./hats.ts";
import { membersOf } from "./members.ts";
import { inPhases, solo, spokenIn } from "./phases.ts";

const TASK =
  "You wear the Blue hat, and the meeting is over. Say what became of each <dissent>, then write the Chairperson's Summary. Commit to one recommendation that the voices support, and let no section repeat another.";

const teamOf = ({ lenses }: Agenda): Block => ({
  list: lenses.map(({ name, why }) => (why ? md`**${name}:** ${why}` : md`**${name}**`)),
});

const summaryBlocks = (answer: AnswerOf<typeof summary>): Block[] => [
  section("Key findings", { list: answer.by_hat.map(({ hat, finding }) => md`**${capitalised(hat)}:** ${finding}`) }),
  section("Where the team agreed", { list: answer.agreed }),
  section("Where it disagreed", { list: answer.disagreed }),
  section(
    "Recommendation",
    answer.recommendation,
    md`**${capitalised(answer.confidence)} confidence:** ${answer.confidence_reason}`,
    labelled("Strongest dissent", answer.strongest_dissent),
    labelled("What would reverse it", answer.reverse_if),
  ),
  section("Next steps", labelled("Now", answer.now), labelled("Later", answer.later), labelled("Watch", answer.watch)),
];

/** A Six Thinking Hats meeting. */
export const huddle: Run = async (meeting, input) => {
  const { source, settings, earlierFindings } = input;
  const agenda = await setAgenda(meeting, input);
  if ("question" in agenda) return askBack(agenda.question, "Answer with `/huddle <what to analyse>`.");
  const { mode, grouped } = agenda;
  const method = grouped
    ? `${mode} huddle of ${agenda.lenses.length}, with one call and so one voice for each sub-group`
    : `${mode} huddle`;
  meeting.progress("plan", md`A ${method}: ${joined(agenda.hats.map(hatName), ", ")}.`, teamOf(agenda));

  const members = membersOf(agenda, settings.huddle.members);
  const shapes = [
    grouped ? groupContribution : contribution,
    summary,
    ...(mode === "solo" ? [] : [steering]),
    ...(mode === "team" ? [messages] : []),
  ];
  const { room, briefed, raised } = await readInParts(meeting, source, members, shapes);
  const { phases, changes } = await (mode === "solo" ? solo : inPhases)(room, members.map(briefed), agenda, input);

  const found = phases.flatMap(({ heard }, index) =>
    heard.map(({ seat, findings }) => ({ seat: seat.name, findings, blind: index === 0 })),
  );
  const latest = new Map(phases.flatMap(({ heard }) => heard.map(({ seat, stands }) => [seat.name, stands] as const)));
  const stands = [...latest.values()].flat();
  const {
    answer,
    refuted: _,
    ...judged
  } = await synthesise(room, source, "summary", {
    shape: summary,
    task: TASK,
    statements: [...latest].map(([seat, own]) => ({
      seat,
      text: paragraphs(
        ...phases.map(
          (phase) => spokenIn(phase, seat) && `${mode === "solo" ? seat : phase.round}:\n${spokenIn(phase, seat)}`,
        ),
        `Final stance: ${own.map(({ stance }) => stance).join("; ")}`,
      ),
    })),
    objections: minority(stands),
    claims: await ground(room, source, [...raised, ...found]),
    earlierFindings,
  });

  return {
    ...judged,
    headline: answer?.headline ?? "no summary",
    tally: agenda.options.length ? `${grouped ? "Lenses: " : ""}${tally(stands)}` : "",
    method,
    lead: [answer?.opening ?? ""],
    blocks: [
      labelled("Topic", agenda.subject),
      section("Team", teamOf(agenda)),
      ...(answer ? summaryBlocks(answer) : []),
      section("Changes to the agenda", { list: changes }),
    ],
    closing: [folded("Phase summaries", ...phases.map(({ round, summary }) => labelled(round, summary)))],
  };
};
