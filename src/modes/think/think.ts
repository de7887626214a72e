import { paragraphs } from "../../common/tagged.ts";
import type { Room, Seat } from "../../meeting/types.ts";
import { type Block, folded, joined, labelled, md, section } from "../../report/blocks.ts";
import { toText } from "../../report/markdown.ts";
import type { Outcome } from "../../report/report.ts";
import { messages } from "../../rounds/peer-messages.ts";
import { type ChangeRead, readInParts } from "../../rounds/read-in-parts.ts";
import { rebuttal } from "../../rounds/rebuttal.ts";
import { askBack, type Run } from "../mode.ts";
import type { Method } from "./method.ts";
import { chainOf, METHODS, type MethodName, type ThinkFlag, type ThinkFlags } from "./methods.ts";
import { chooseChain, planFrame } from "./planning.ts";
import { reviewing } from "./review.ts";
import { type MethodResult, runMethod } from "./run-method.ts";
import { attack, type Stressed, stress } from "./stress.ts";
import { gaps, withWildcard } from "./teamwork.ts";

const OFFER =
  "Answer with `/council --brainstorm`, `--solve`, `--decompose`, `--unstick` or `--analyze`, and the question.";

/** Reads a change that is too large for one packet. The seats need to know it, not to read it three times at heavy prices. */
const READER: Seat = {
  name: "Reader",
  tier: "deep",
  role: "You read a large change for others, who will work on the <topic> from your notes.",
};

/** A change is reviewed once, by the first method's seats. */
const methodsOf = (chain: MethodName[], isChange: boolean): Method[] =>
  chain.map((name, index) => (isChange && index === 0 ? reviewing(METHODS[name]) : METHODS[name]));

const shapesFor = (methods: Method[], flags: ThinkFlags): Room["tools"] => [
  ...methods.flatMap(({ thought, conclusion }) => [thought, conclusion]),
  ...(flags.debate || flags.think ? [rebuttal] : []),
  ...(flags.team ? [messages, gaps] : []),
  ...(flags.stress ? [attack] : []),
];

function withReadersNotes(seats: Seat[], { briefed }: ChangeRead): Seat[] {
  const notes = briefed({ ...READER, role: "" }).role;
  return seats.map((seat) => ({ ...seat, role: paragraphs(seat.role, notes) }));
}

/** The last result is the answer, so it comes first. */
function resultBlocks(results: MethodResult[]): Block[] {
  if (results.length === 1) return results.flatMap(({ blocks }) => blocks);
  return results.map(({ title, blocks }) => section(title, ...blocks)).reverse();
}

function outcomeOf(approach: Block, methods: Method[], results: MethodResult[], stressed?: Stressed): Outcome {
  const last = results.at(-1);
  const unrun = methods.slice(results.length).map(({ title }) => title);
  const rejectsChange = results.some((result) => result.rejectsChange);
  const isSolo = results.every(({ stands }) => stands.length === 1);
  const titles = results.map(({ title }) => title.toLowerCase()).join(", then ");
  return {
    headline: last?.answer?.headline ?? "no conclusion from the chair",
    tally: [last?.tally, rejectsChange && "most seats say to rethink the change"].filter(Boolean).join(" · "),
    method: isSolo ? titles : `${titles}, each seat first without seeing the others`,
    blocks: [
      approach,
      unrun.length > 0 ? `Not run, since there was no result to go on: ${unrun.join(", ")}.` : "",
      ...resultBlocks(results),
      stressed?.block ?? "",
    ],
    closing: [folded("The question as the seats got it", ...results.map(({ title, frame }) => labelled(title, frame)))],
    findings: results.flatMap(({ findings }) => findings),
    settled: results.flatMap(({ settled }) => settled),
    dissent: results.flatMap(({ dissent }) => dissent),
    stands: last?.stands ?? [],
    objects: rejectsChange || !!stressed?.saysRethink,
  };
}

/** One method for a hard question, or a chain in which each goes on from the last one's result. */
export const think: Run<ThinkFlag> = async (meeting, input) => {
  const { source, flags } = input;
  const { brief, isChange } = source.packet;
  const chosen = flags.think ? await chooseChain(meeting, brief) : { chain: chainOf(flags), why: "" };
  if ("question" in chosen) return askBack(chosen.question, OFFER);
  const methods = methodsOf(chosen.chain, isChange);
  const approach = labelled(methods.map(({ title }) => title).join(", then "), chosen.why);
  meeting.progress("approach", approach);

  const results: MethodResult[] = [];
  let read: ChangeRead | undefined;
  let handoff = "";
  for (const method of methods) {
    const planned = await planFrame(meeting.within(method.title), method, brief, handoff, flags.size);
    if ("question" in planned) return askBack(planned.question, OFFER);
    // Only now, so that a question back costs no reading.
    read ??= await readInParts(meeting, source, [READER], shapesFor(methods, flags));

    const isTeam = !!flags.team && method.title === METHODS.brainstorm.title;
    const seats = withReadersNotes(isTeam ? withWildcard(planned.seats) : planned.seats, read);
    const names = seats.map(({ name }) => name);
    meeting.progress(method.title, md`**${method.title}:** ${joined(names, ", ")}`);
    const result = await runMethod(read, input, { method, frame: planned.frame, seats, handoff, isTeam });
    results.push(result);
    if (!result.answer) return outcomeOf(approach, methods, results);
    handoff = result.answer.handoff || result.answer.answer;
  }

  const conclusion = toText(results.at(-1)?.blocks ?? []);
  const stressed = flags.stress && read ? await stress(read.aside, conclusion) : undefined;
  return outcomeOf(approach, methods, results, stressed);
};
