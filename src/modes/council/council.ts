import { paragraphs, tagged } from "../../common/tagged.ts";
import { counts } from "../../findings/finding.ts";
import { ground } from "../../findings/ground.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import { joined, md, section } from "../../report/blocks.ts";
import { debate, rebuttal } from "../../rounds/debate.ts";
import { readInParts } from "../../rounds/read-in-parts.ts";
import { CHANGE_STANCES, camps, minority, sameStance, tally } from "../../rounds/stances.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import { askBack, type Run } from "../mode.ts";
import {
  CHAIR_TASK,
  onChange,
  onQuestion,
  onQuestionAboutChange,
  type Position,
  seatTask,
  synthesis,
} from "./answers.ts";
import { seat } from "./seating.ts";

const ROUND = "Positions";

const caseOf = ({ position, reasons, risks, against, confidence }: Position): string =>
  [
    position,
    ...reasons,
    ...risks.map((risk) => `Risk: ${risk}`),
    against && `As contrarian: ${against}`,
    `Confidence: ${confidence}`,
  ]
    .filter(Boolean)
    .join("\n");

/** Seats answer blind and in parallel, debate if asked to, and the chair sums up. */
export const council: Run = async (meeting, input) => {
  const { source, flags, earlierFindings, earlier } = input;
  const { isChange, topic } = source.packet;
  const seating = await seat(meeting, input);
  if ("question" in seating) return askBack(seating.question, "Answer with `/council <your question>`.");
  const { seats, contrarian, why, options } = seating;
  meeting.progress(
    "seats",
    md`${joined(
      seats.map(({ name }) => name),
      ", ",
    )}, ${why}.`,
  );

  const isReview = isChange && options.length === 0;
  const shape = isReview ? onChange : isChange ? onQuestionAboutChange : onQuestion;
  const { room, briefed, raised } = await readInParts(meeting, source, seats, [
    shape,
    synthesis,
    ...(flags.debate ? [rebuttal] : []),
  ]);
  const voices = await room.fanOut("blind", seats.map(briefed), {
    round: ROUND,
    shape,
    continues: !!flags.debate,
    prompt: ({ name }) => seatTask({ isChange, topic, options, contrarian: name === contrarian }),
    tag: ({ name }) => name === contrarian && "contrarian",
  });
  const opening = voices.map((voice) => {
    const position = { ...voice.answer, against: voice.name === contrarian ? voice.answer.against : "" };
    return { voice, seat: voice.name, ...position, says: caseOf(position) };
  });
  const claims = await ground(room, source, [
    ...raised,
    ...opening.map(({ seat, findings = [] }) => ({ seat, findings })),
  ]);

  const option = options.find((each) => !opening.some(({ stance }) => sameStance(stance, each)));
  const assigned = option && opening.some(({ seat }) => seat === contrarian) ? { seat: contrarian, option } : undefined;
  const debated =
    flags.debate && (await debate(room, opening, { claims, assigned, stances: isReview ? CHANGE_STANCES : undefined }));
  const stands = debated?.closing ?? opening;

  const { answer, refuted, ...judged } = await synthesise(room, source, "synthesis", {
    shape: synthesis,
    task: paragraphs(!isChange && earlier && tagged("earlier_verdict", earlier.text), CHAIR_TASK),
    statements: opening.map(({ seat, stance, says }) => ({
      seat,
      text: paragraphs(`Stance: ${stance}\n${says}`, debated?.argued(seat)),
    })),
    objections: [
      ...minority(stands),
      ...opening.flatMap(({ seat, against }) => (against.trim() ? { seat, words: `(contrarian) ${against}` } : [])),
      ...(debated?.objections ?? []),
    ],
    claims: debated?.claims ?? claims,
    earlierFindings,
  });

  const split = camps(stands).length > 1;
  const stillOpen = earlierFindings
    .filter(counts)
    .filter(({ id }) => !judged.settled.some((settled) => settled.id === id && settled.how === "fixed"));
  const counted = tally(stands) + (source.packet.since ? " on the new commits" : "");
  const marks = refuted.map((name) => `${name}'s findings were all set aside`);
  const choices = answer?.options.map(({ option, gains, gives_up }) => [option, gains, gives_up]) ?? [];
  const offer = split && !flags.debate ? "`/council --debate` has them argue it out." : "";
  return {
    ...judged,
    ...(isReview ? { tally: [counted, ...marks].join(" · ") } : { headline: counted, tally: marks.join(" · ") }),
    method: `${why} · ${debated?.rounds ? "blind round, then debate" : "blind fan-out"}`,
    calm:
      isReview &&
      !topic &&
      !!answer &&
      !answer.own_note &&
      claims.length + stillOpen.length === 0 &&
      stands.every(({ stance }) => stance === "ship"),
    blocks: [
      section(ROUND, { round: ROUND }),
      ...(debated?.blocks ?? []),
      section("Synthesis", ...(answer ? titledFields(synthesis.schema, answer) : [])),
    ],
    closing:
      choices.length > 1
        ? [
            section(
              "Your call",
              { table: [["Option", "Gains", "Gives up"], ...choices] },
              md`${answer?.question ?? ""} ${offer}`,
            ),
          ]
        : [isReview ? "" : offer],
  };
};
