import { paragraphs, tagged } from "../../common/tagged.ts";
import { count } from "../../common/text.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import type { Ask, Seat, Voice } from "../../meeting/types.ts";
import { folded, type Inline, md, section } from "../../report/blocks.ts";
import { mostSayRethink } from "../../rounds/followed.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { tally } from "../../rounds/stances.ts";
import type { Run } from "../mode.ts";
import { guidance, type MemberReport, memberTask, reportOnChange, reportOnQuestion, result } from "./answers.ts";
import { type Concluded, conclude, type Investigation } from "./conclude.ts";
import { membersOf, splitWork } from "./split.ts";
import { Whiteboard } from "./whiteboard.ts";

const TURNS = 10;
const ROUND = "Members' reports";

type Digging = Pick<Ask<MemberReport>, "shape" | "turns" | "news">;

/** The lead may send one member back, once. If that or the second conclusion fails, the first stands. */
async function concludeWithFollowUp(
  investigation: Investigation,
  reports: Voice<MemberReport>[],
  digging: Digging,
): Promise<Concluded> {
  const first = await conclude(investigation, "result", reports);
  const member = reports.find(({ name }) => name === first.answer?.send_back);
  if (!first.answer || !member) return first;

  const task = paragraphs(
    tagged("follow_up", first.answer.follow_up),
    "The lead sends you back to find out the <follow_up>. Report only what is new.",
  );
  const ask = { ...digging, round: "Follow-up", prompt: () => task };
  const followUp = await investigation.read.aside.ask("follow-up", member, ask);
  if (!followUp) return first;
  const final = await conclude(investigation, "final result", [...reports, followUp], "Nobody can be sent back now.");
  return final.answer ? final : first;
}

/** "Could not look" must not pass for "found nothing". */
function healthOf(name: string, hasReported: boolean, skippedCalls: number): Inline {
  const skipped = skippedCalls > 0 ? `${count(skippedCalls, "skipped call")}, listed below` : "skipped calls: none";
  if (!hasReported) return md`**${name}** (degraded, dropped out) · ${skipped}`;
  return skippedCalls > 0 ? md`**${name}** (degraded) · ${skipped}` : md`**${name}** · ${skipped}`;
}

/** A lead splits an investigation among members, who dig in parallel and share a whiteboard. */
export const team: Run<"team"> = async (meeting, { source, earlierFindings }) => {
  const plan = await splitWork(meeting, source);
  const members = membersOf(plan);
  const board = new Whiteboard(plan);
  const shape = source.packet.isChange ? reportOnChange : reportOnQuestion;
  const read = await readInParts(meeting, source, members, [...board.tools, shape, guidance, result]);
  board.open(read.aside);

  const digging = { shape, turns: TURNS, news: (seat: Seat, key: string) => board.news(seat, key) };
  const reports = await read.room.fanOut("dig", members.map(read.briefed), {
    ...digging,
    round: ROUND,
    prompt: () => memberTask(source.packet),
  });
  const investigation = { read, source, plan, earlierFindings };
  const { answer, findings, settled, dissent, stands } = await concludeWithFollowUp(investigation, reports, digging);

  const reporters = reports.map(({ name }) => name);
  const health = members.map(({ name }) => healthOf(name, reporters.includes(name), meeting.skipped(name).length));
  return {
    headline: answer?.headline ?? "no result from the lead",
    tally: tally(stands),
    method: "each in its own scope, sharing notes",
    lead: answer ? [answer.answer] : [],
    blocks: answer ? titledFields(result.schema, answer) : [{ round: ROUND }],
    closing: [
      section("Members", { list: health }),
      folded("Whiteboard", ...board.blocks()),
      "`/council --plain` retells this for someone who is not an engineer.",
    ],
    findings,
    settled,
    dissent,
    ...(stands.length > 0 && { stands }),
    objects: mostSayRethink(stands.map(({ stance }) => stance)),
  };
};
