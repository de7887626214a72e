import { paragraphs, tagged } from "../../common/tagged.ts";
import type { Finding } from "../../findings/finding.ts";
import { ground } from "../../findings/ground.ts";
import type { AnswerOf } from "../../meeting/answer-schema.ts";
import type { Meeting, Voice } from "../../meeting/types.ts";
import type { Source } from "../../packet/source.ts";
import type { Statement } from "../../rounds/chair.ts";
import { dissentFromResult, FOLLOWS_RULE } from "../../rounds/followed.ts";
import type { ChangeRead } from "../../rounds/read-in-parts.ts";
import { objectionOf, type Stand } from "../../rounds/stances.ts";
import { type Synthesis, synthesise } from "../../rounds/synthesise.ts";
import { LEAD, type MemberReport, result } from "./answers.ts";
import type { Plan } from "./split.ts";

const TASK =
  "Give the result. Here a finding may also be the cause that was asked for, in code that no change touched. Where a member could not look, do not conclude that nothing is there.";

export type Investigation = { read: ChangeRead; source: Source; plan: Plan; earlierFindings: Finding[] };

export type Concluded = Synthesis<AnswerOf<typeof result>> & { stands: Stand[] };

type Reports = Voice<MemberReport>[];

/** Only members who review a change take a stance. One who reported twice holds its later one. */
function standsIn(reports: Reports): Stand[] {
  const latest = new Map(reports.map(({ name, answer }) => [name, answer]));
  return [...latest].flatMap(([seat, { stance, because = "" }]) => (stance ? { seat, stance, position: because } : []));
}

function statementOf(seat: string, reports: Reports, room: Meeting): Statement {
  const own = reports.filter(({ name }) => name === seat);
  const said = own.map(({ answer: { findings: _, ...rest } }) => JSON.stringify(rest, null, 1));
  const missed = room.skipped(seat).map((call) => `Could not look: ${call}`);
  return { seat, text: paragraphs(...said, ...missed) };
}

/** The lead judges the reports. `lastWord` is added to its task. */
export async function conclude(
  { read, source, plan, earlierFindings }: Investigation,
  key: string,
  reports: Reports,
  lastWord = "",
): Promise<Concluded> {
  const { aside, raised, digest } = read;
  const heard = plan.members.filter((member) => reports.some(({ name }) => name === member.name));
  const stands = standsIn(reports);
  const disputes = reports.flatMap(({ name, answer }) => answer.disputes.map((words) => ({ seat: name, words })));
  const reported = reports.map(({ name, answer }) => ({ seat: name, findings: answer.findings, blind: false }));
  const judged = await synthesise(aside, source, key, {
    shape: result,
    chair: LEAD,
    task: paragraphs(
      digest,
      tagged("mission", plan.mission),
      heard.length < plan.members.length && "A member dropped out, so part of the mission was not looked at.",
      stands.length > 0 ? FOLLOWS_RULE : "Say what became of each <dissent>.",
      TASK,
      lastWord,
    ),
    statements: heard.map(({ name }) => statementOf(name, reports, aside)),
    objections: [...stands.map(objectionOf), ...disputes],
    claims: await ground(aside.within(key), source, [...raised, ...reported]),
    earlierFindings,
  });
  return { ...judged, stands, dissent: dissentFromResult(judged.dissent, stands, judged.answer?.follows) };
}
