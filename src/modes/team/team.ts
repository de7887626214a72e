import { slug } from "../../common/names.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { count } from "../../common/text.ts";
import { ground } from "../../findings/ground.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import type { AnswerOf } from "../../meeting/answer-schema.ts";
import type { Seat, Voice } from "../../meeting/types.ts";
import { folded, md, section } from "../../report/blocks.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import type { Run } from "../mode.ts";
import { guidance, LEAD, MEMBER_RULES, RESULT_TASK, report, result, SPLIT_TASK, split } from "./answers.ts";
import { Whiteboard } from "./whiteboard.ts";

const TURNS = 10;

type Reporter = Voice<AnswerOf<typeof report>>;

/** A lead splits an investigation among members, who dig in parallel and share a whiteboard. */
export const team: Run = async (meeting, { source, earlierFindings }) => {
  const planning = meeting.within("split", {
    context: [source.packet.brief],
    tools: [...source.tools.filter(({ name }) => name === "list_files"), split],
  });
  const [lead] = await planning.fanOut("split", [LEAD], {
    round: "Splitting the work",
    shape: split,
    turns: 2,
    prompt: () => SPLIT_TASK,
    check: ({ members }) =>
      new Set([LEAD, ...members].map(({ name }) => slug(name))).size <= members.length && "two seats had the same name",
  });
  const plan = (lead as Voice<AnswerOf<typeof split>>).answer;
  const members = plan.members.map(({ name, brief, tasks }): Seat => {
    const peers = plan.members.flatMap((peer) => (peer.name === name ? [] : peer.name)).join(", ");
    const role = `You are "${name}", on a team whose mission is: ${plan.mission}${peers && `\nYour peers: ${peers}.`}`;
    return {
      name,
      tier: "deep",
      role: paragraphs(role, brief, tasks.map((task, index) => `${index + 1}. ${task}`).join("\n")),
    };
  });

  const board = new Whiteboard();
  const { room, briefed, raised } = await readInParts(meeting, source, members, [
    ...board.tools,
    report,
    guidance,
    result,
  ]);
  board.open(room, plan);
  const digging = { shape: report, turns: TURNS, news: (seat: Seat, key: string) => board.news(seat, key) };
  const reports = await room.fanOut("dig", members.map(briefed), {
    ...digging,
    round: "Members' reports",
    prompt: () => MEMBER_RULES,
  });

  const conclude = async (key: string, heard: Reporter[], task: string) =>
    synthesise(room, source, key, {
      shape: result,
      chair: LEAD,
      task: paragraphs(
        tagged("mission", plan.mission),
        reports.length < members.length && "A member dropped out, so part of the mission was not looked at.",
        task,
      ),
      statements: reports.map(({ name }) => {
        const own = heard.flatMap(({ name: seat, answer: { findings: _, ...answer } }) =>
          seat === name ? JSON.stringify(answer, null, 1) : [],
        );
        return { seat: name, text: paragraphs(...own, ...room.skipped(name).map((call) => `Could not look: ${call}`)) };
      }),
      objections: heard.flatMap(({ name, answer }) => answer.disputes.map((words) => ({ seat: name, words }))),
      claims: await ground(room.within(key), source, [
        ...raised,
        ...heard.map(({ name, answer }) => ({ seat: name, findings: answer.findings, blind: false })),
      ]),
      earlierFindings,
    });

  let judged = await conclude("result", reports, RESULT_TASK);
  const { send_back, follow_up = "" } = judged.answer ?? {};
  const sentBack = reports.find(({ name }) => name === send_back);
  const prompt = (): string => `The lead sends you back: ${follow_up}\nReport only what is new.`;
  const second = sentBack && (await room.ask("follow-up", sentBack, { ...digging, round: "Follow-up", prompt }));
  if (second) {
    const final = await conclude("final result", [...reports, second], `${RESULT_TASK} Nobody can be sent back now.`);
    if (final.answer) judged = final;
  }

  const { answer, refuted: _, ...rest } = judged;
  const health = members.map(({ name }) => {
    const calls = room.skipped(name).length;
    const dropped = !reports.some((voice) => voice.name === name);
    const skipped = calls ? `${count(calls, "skipped call")}, listed below` : "skipped calls: none";
    return md`**${name}**${dropped || calls ? md` (degraded${dropped ? md`, dropped out` : ""})` : ""} · ${skipped}`;
  });
  return {
    ...rest,
    headline: answer?.headline ?? "no result from the lead",
    method: "team investigation",
    lead: answer ? [answer.answer] : [],
    blocks: answer ? titledFields(result.schema, answer) : [{ round: "Members' reports" }],
    closing: [
      section("Members", { list: health }),
      folded("Whiteboard", ...board.blocks()),
      "`/council --plain` retells this for someone who is not an engineer.",
    ],
  };
};
