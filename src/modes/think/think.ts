import { paragraphs } from "../../common/tagged.ts";
import { ground } from "../../findings/ground.ts";
import type { Seat } from "../../meeting/types.ts";
import { type Block, folded, joined, labelled, md, section } from "../../report/blocks.ts";
import { toText } from "../../report/markdown.ts";
import { messages } from "../../rounds/peer-messages.ts";
import { type ChangeRead, readInParts } from "../../rounds/read-in-parts.ts";
import { rebuttal } from "../../rounds/rebuttal.ts";
import { askBack, type Run } from "../mode.ts";
import { chainOf, METHODS } from "./methods.ts";
import { chooseChain, frame } from "./planning.ts";
import { runStage, type Stage } from "./stage.ts";
import { attack, stress } from "./stress.ts";
import { gaps, withWildcard } from "./teamwork.ts";

const OFFER =
  "Answer with `/council --brainstorm`, `--solve`, `--decompose`, `--unstick` or `--analyze`, and the question.";

/** Reads a change that is too large for one packet. Thinkers need to know it, not to review it three times at heavy prices. */
const READER: Seat = {
  name: "Reader",
  tier: "deep",
  role: "You read a large change for others, who will think about the <topic> from your notes.",
};

/** One method of deep thinking, or a chain in which each is fed the last one's result. */
export const think: Run = async (meeting, input) => {
  const { source, flags } = input;
  const chosen = flags.think ? await chooseChain(meeting, source.packet.brief) : { chain: chainOf(flags), why: "" };
  if ("question" in chosen) return askBack(chosen.question, OFFER);
  const methods = chosen.chain.map((name) => METHODS[name]);
  const titles = methods.map(({ title }) => title);
  const approach = labelled(titles.join(", then "), chosen.why);
  meeting.progress("approach", approach);

  const tools = [
    ...methods.flatMap(({ thought, conclusion }) => [thought, conclusion]),
    ...(flags.debate || flags.think ? [rebuttal] : []),
    ...(flags.team ? [messages, gaps] : []),
    ...(flags.stress ? [attack] : []),
  ];
  const stages: Stage[] = [];
  const frames: Block[] = [];
  let read: ChangeRead | undefined;
  for (const method of methods) {
    const fed = stages.at(-1)?.answer?.handoff || stages.at(-1)?.answer?.answer || "";
    if (stages.length > 0 && !fed) break;
    const framed = await frame(meeting.within(method.title), method, source.packet.brief, fed, flags);
    if ("question" in framed) return askBack(framed.question, OFFER);
    frames.push(labelled(method.title, framed.text));

    read ??= await readInParts(meeting, source, [READER], tools);
    const room = read.room.within(method.title);
    const team = !!flags.team && method === METHODS.brainstorm;
    const notes = read.briefed({ ...READER, role: "" }).role;
    const seats = (team ? withWildcard(framed.seats) : framed.seats).map((seat) => ({
      ...seat,
      role: paragraphs(seat.role, notes),
    }));
    meeting.progress(
      method.title,
      md`**${method.title}:** ${joined(
        seats.map(({ name }) => name),
        ", ",
      )}`,
    );
    const claims = stages.length ? [] : await ground(room, source, read.raised);
    stages.push(await runStage(room, input, { method, frame: { ...framed, seats }, fed, team, claims }));
  }

  const last = stages.at(-1) as Stage;
  const attacked = flags.stress && last.answer && read ? [await stress(read.room, toText(last.blocks))] : [];
  const unrun = titles.slice(stages.length);
  // The last result is the answer, so it comes first.
  const results = stages
    .map(({ blocks }, index) => (stages.length > 1 ? [section(titles[index] ?? "", ...blocks)] : blocks))
    .reverse();
  return {
    headline: last.answer?.headline ?? "no synthesis",
    tally: last.tally,
    method: `${titles.join(", then ").toLowerCase()} · blind fan-out`,
    blocks: [
      approach,
      unrun.length ? `Not run, for want of a result to go on: ${unrun.join(", ")}.` : "",
      ...results.flat(),
      ...attacked,
    ],
    closing: [folded("The frame", ...frames)],
    findings: stages.flatMap(({ findings }) => findings),
    settled: stages.flatMap(({ settled }) => settled),
    dissent: stages.flatMap(({ dissent }) => dissent),
  };
};
