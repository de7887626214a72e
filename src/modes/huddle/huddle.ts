import { paragraphs } from "../../common/tagged.ts";
import { ground, type Reported } from "../../findings/ground.ts";
import type { Room } from "../../meeting/types.ts";
import { joined, md } from "../../report/blocks.ts";
import type { Statement } from "../../rounds/chair.ts";
import { FOLLOWS_RULE } from "../../rounds/followed.ts";
import { messages } from "../../rounds/peer-messages.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { objectionOf } from "../../rounds/stances.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import { askBack, type Run } from "../mode.ts";
import { type Agenda, type HuddleFlag, setAgenda } from "./agenda.ts";
import { contribution, groupContribution, steering, summary } from "./answers.ts";
import { type Course, spokenIn } from "./course.ts";
import { hatName } from "./hats.ts";
import { type Heard, membersOf } from "./members.ts";
import { huddleOutcome, teamOf } from "./outcome.ts";
import { meetInPhases } from "./phases.ts";
import { meetAtOnce } from "./solo.ts";

const TASK =
  "You wear the Blue hat, and the meeting is over. Write its summary. Commit to one recommendation that the voices support, and let no field repeat another.";

const shapesFor = ({ mode, inSubGroups }: Agenda): Room["tools"] => [
  inSubGroups ? groupContribution : contribution,
  summary,
  ...(mode === "solo" ? [] : [steering]),
  ...(mode === "team" ? [messages] : []),
];

/** Each seat's last answer. */
function lastHeard({ phases }: Course): Heard[] {
  const all = phases.flatMap(({ heard }) => heard);
  return [...new Map(all.map((each) => [each.seat.name, each])).values()];
}

function statementOf({ seat: { name }, stands }: Heard, { phases }: Course, { mode }: Agenda): Statement {
  const spoken = phases.map((phase) => {
    const words = spokenIn(phase, name);
    return words && `${mode === "solo" ? name : phase.round}:\n${words}`;
  });
  return { seat: name, text: paragraphs(...spoken, `Final stance: ${stands.map(({ stance }) => stance).join("; ")}`) };
}

/** After the first phase, members have heard of each other's findings. */
const reportedIn = ({ phases }: Course): Reported[] =>
  phases.flatMap(({ heard }, index) =>
    heard.map(({ seat, findings }) => ({ seat: seat.name, findings, blind: index === 0 })),
  );

/** A Six Thinking Hats meeting. */
export const huddle: Run<HuddleFlag> = async (meeting, input) => {
  const { source, settings, earlierFindings } = input;
  const agenda = await setAgenda(meeting, input);
  if ("question" in agenda) return askBack(agenda.question, "Answer with `/huddle <what to analyse>`.");
  meeting.progress("plan", md`A ${agenda.mode} huddle: ${joined(agenda.hats.map(hatName), ", ")}.`, teamOf(agenda));

  const members = membersOf(agenda, settings.huddle.members);
  const read = await readInParts(meeting, source, members, shapesFor(agenda));
  const meet = agenda.mode === "solo" ? meetAtOnce : meetInPhases;
  const course = await meet(read, members.map(read.briefed), agenda);

  const heard = lastHeard(course);
  const stands = heard.flatMap((each) => each.stands);
  const judged = await synthesise(read.aside, source, "summary", {
    shape: summary,
    task: paragraphs(read.digest, FOLLOWS_RULE, TASK),
    statements: heard.map((each) => statementOf(each, course, agenda)),
    objections: stands.map(objectionOf),
    claims: await ground(read.aside, source, [...read.raised, ...reportedIn(course)]),
    earlierFindings,
  });
  return huddleOutcome(agenda, course, stands, judged);
};
