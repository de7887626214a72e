import { paragraphs } from "../../common/tagged.ts";
import { ground } from "../../findings/ground.ts";
import type { Voice } from "../../meeting/types.ts";
import { md } from "../../report/blocks.ts";
import { type Debater, debate } from "../../rounds/debate.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { rebuttal } from "../../rounds/rebuttal.ts";
import type { Assigned } from "../../rounds/speeches.ts";
import { CHANGE_STANCES, contested, type Objection, sameStance } from "../../rounds/stances.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import { askBack, type Run } from "../mode.ts";
import { onChange, onQuestion, onQuestionAboutChange, type Position, synthesis } from "./answers.ts";
import { checkEarlierFindings, isForChairAlone } from "./chair-alone.ts";
import { classifySubject } from "./classify.ts";
import { lookupsOf } from "./evidence.ts";
import { questionOutcome, ROUND, reviewOutcome } from "./outcome.ts";
import { chooseSeats, type Seating } from "./seating.ts";
import { chairTask, LOOKUP_ROUNDS, seatTask } from "./tasks.ts";

function openingOf(voice: Voice<Position>, { contrarian }: Seating): Debater {
  const { stance, position, reasons, risks, against, confidence } = voice.answer;
  const lines = [
    position,
    ...reasons,
    ...risks.map((risk) => `Risk: ${risk}`),
    voice.name === contrarian && against && `As contrarian: ${against}`,
    `Confidence: ${confidence}`,
  ];
  return { voice, seat: voice.name, stance, position, says: lines.filter(Boolean).join("\n") };
}

function contrarianCase(voices: Voice<Position>[], { contrarian }: Seating): Objection[] {
  const against = voices.find(({ name }) => name === contrarian)?.answer.against.trim();
  return against ? [{ seat: contrarian, words: `(contrarian) ${against}` }] : [];
}

/** In a debate, the contrarian argues for an option that nobody backed. */
function assignment(opening: Debater[], { options, contrarian }: Seating): Assigned {
  const option = options.find((each) => !opening.some(({ stance }) => sameStance(stance, each)));
  return option && opening.some(({ seat }) => seat === contrarian) ? { seat: contrarian, option } : undefined;
}

/** Seats answer blind and in parallel, debate if asked to, and the chair sums up. */
export const council: Run = async (meeting, input) => {
  if (isForChairAlone(input)) return checkEarlierFindings(meeting, input);
  const { source, flags, earlierFindings } = input;
  const { packet } = source;
  const classified = await classifySubject(meeting, input);
  if (classified?.ask_first.trim()) return askBack(classified.ask_first, "Answer with `/council <your question>`.");
  const seating = chooseSeats(input, classified);
  const { seats, contrarian, why } = seating;
  meeting.progress("seats", md`${seats.map(({ name }) => name).join(", ")}, ${why}.`);

  const isReview = packet.isChange && seating.options.length === 0;
  const questionShape = packet.isChange ? onQuestionAboutChange : onQuestion;
  const shape = isReview ? onChange : questionShape;
  const lookups = packet.isChange || flags.effort ? { turns: LOOKUP_ROUNDS[seating.effort] } : {};
  // The chair's shape is declared for the seats too, so that it shares the deep seat's cached prefix.
  const shapes = [shape, synthesis, ...(flags.debate ? [rebuttal] : [])];
  const read = await readInParts(meeting, source, seats, shapes);
  const { room, briefed, raised } = read;
  const voices = await room.fanOut("blind", seats.map(briefed), {
    ...lookups,
    round: ROUND,
    shape,
    continues: !!flags.debate,
    prompt: (seat) => seatTask(seat, seating, packet),
    tag: ({ name }) => name === contrarian && "contrarian",
  });
  const opening = voices.map((voice) => openingOf(voice, seating));
  const reported = voices.map(({ name, answer }) => ({ seat: name, findings: answer.findings ?? [] }));
  const claims = await ground(room, source, [...raised, ...reported]);

  const terms = { claims, assigned: assignment(opening, seating), stances: isReview ? CHANGE_STANCES : undefined };
  const debated = flags.debate ? await debate(read.aside, opening, terms) : undefined;
  const stands = debated?.closing ?? opening;

  const judged = await synthesise(room, source, "synthesis", {
    ...lookups,
    shape: synthesis,
    evidence: claims.length > 0 ? lookupsOf(voices) : "",
    task: chairTask(input, read.digest),
    statements: opening.map(({ seat, stance, says }) => ({
      seat,
      text: paragraphs(`Stance: ${stance}\n${says}`, debated?.argued(seat)),
    })),
    objections: [...contested(stands), ...contrarianCase(voices, seating), ...(debated?.objections ?? [])],
    claims: debated?.claims ?? claims,
    earlierFindings,
    panel: voices,
  });
  const heard = { ...judged, stands, claims, debated, why };
  return isReview ? reviewOutcome(heard, input) : questionOutcome(heard, input);
};
