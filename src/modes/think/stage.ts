import { paragraphs, tagged } from "../../common/tagged.ts";
import { clip } from "../../common/text.ts";
import type { Claim } from "../../findings/finding.ts";
import { titledFields } from "../../meeting/answer-fields.ts";
import type { Meeting, Voice } from "../../meeting/types.ts";
import { type Block, labelled } from "../../report/blocks.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { type Debate, debate } from "../../rounds/debate.ts";
import { camps, minority, objectionOf, tally } from "../../rounds/stances.ts";
import { type Synthesis, synthesise } from "../../rounds/synthesise.ts";
import type { Input } from "../mode.ts";
import { type Conclusion, type Method, standOf, type Thought } from "./method.ts";
import type { Frame } from "./planning.ts";
import { buildTogether } from "./teamwork.ts";

const MAX_WORKING = 16_000;
const MAX_PASSES = 3;
const ATTACK =
  "Restate where you stand. Attack the weakest assumption of one other voice, and offer an alternative. Then concede what you must, defend what you can, and revise.";

/** A long answer loses working, and never its result. */
function textOf({ answer: { stance, gist, confidence, ...working } }: Voice<Thought>): string {
  return `Result: ${stance}\n${gist}\nConfidence: ${confidence}\n${clip(JSON.stringify(working, null, 1), MAX_WORKING)}`;
}

export type Stage = Synthesis<Conclusion> & { blocks: Block[]; tally: string };
export type Setting = { method: Method; frame: Frame; fed: string; team: boolean; claims: Claim[] };

/** Heavy seats go out blind on one frame, and the chair makes one result of what they bring. */
export async function runStage(
  room: Meeting,
  { source, flags, earlierFindings }: Input,
  { method, frame, fed, team, claims }: Setting,
): Promise<Stage> {
  const framed = paragraphs(tagged("earlier_result", fed), tagged("frame", frame.text));
  const alone = await room.fanOut("blind", frame.seats, {
    round: `${method.title}: raw answers`,
    shape: method.thought,
    continues: team || !!flags.debate,
    prompt: () =>
      paragraphs(
        framed,
        `Work on the ${fed ? "<earlier_result>" : "<topic>, or on the thread itself if there is none"}. ${method.task}`,
      ),
  });
  const voices = team && alone.length > 1 ? await buildTogether(room, method, alone, textOf) : alone;
  const opening = voices.map((voice) => ({ ...standOf(voice.name, voice.answer), voice, says: textOf(voice) }));
  const argue = (): Promise<Debate> => debate(room, opening, { opening: ATTACK, title: `${method.title}: debate` });
  let debated = flags.debate && voices.length > 1 ? await argue() : undefined;

  const stands = () => debated?.closing ?? opening;
  const conclude = (key: string, earlier: Conclusion[] = []): Promise<Synthesis<Conclusion>> =>
    synthesise(room, source, key, {
      shape: method.conclusion,
      task: paragraphs(
        framed,
        method.counted && `The count: ${tally(stands())}.`,
        ...earlier.map(({ dissent: _, ...pass }) =>
          tagged("unsure_pass", JSON.stringify({ ...pass, audits: undefined })),
        ),
        earlier.length > 0 && "Each <unsure_pass> is an earlier attempt at your task. Audit it like any other chain.",
        method.chairTask,
        debated && "Keep only what survived the debate.",
        "Say what became of each <dissent>.",
      ),
      statements: opening.map(({ seat, says }) => ({ seat, text: paragraphs(says, debated?.argued(seat)) })),
      // Where a minority can win, the majority may turn out to be the dissent.
      objections: [
        ...(method.counted && camps(stands()).length > 1 ? stands().map(objectionOf) : minority(stands())),
        ...(debated?.objections ?? []),
      ],
      claims,
      earlierFindings: claims.length ? earlierFindings : [],
      ...(method.check && { check: method.check }),
    });

  let result = await conclude("synthesis");
  const notes: Block[] = [];
  const doubt = result.answer?.irreconcilable
    ? "the positions could not be reconciled"
    : result.answer?.confidence === "low" && "the chair's confidence was low";
  if (flags.think && doubt && !debated && voices.length > 1) {
    const affordable =
      (await room.spare("debate budget")) >
      2 * room.estimate([...voices, CHAIR], source.packet.overview + opening.map(({ says }) => says));
    notes.push(
      affordable ? `A debate was started because ${doubt}.` : `The budget did not allow a debate, although ${doubt}.`,
    );
    if (affordable) {
      debated = await argue();
      const after = await conclude("synthesis after debate");
      if (after.answer) result = after;
    }
  }
  for (
    const passes: Conclusion[] = [];
    method.counted && result.answer?.confidence === "low" && passes.push(result.answer) < MAX_PASSES;
  ) {
    const again = await conclude(`pass ${passes.length + 1}`, passes);
    if (!again.answer) break;
    result = again;
  }

  const { answer } = result;
  const found = answer
    ? [
        answer.answer,
        ...(method.blocks?.(answer) ?? []),
        ...titledFields(method.conclusion.schema, answer),
        labelled("Confidence", answer.confidence),
      ]
    : [{ round: `${method.title}: raw answers` }];
  return {
    ...result,
    tally: method.counted ? tally(stands()) : "",
    blocks: [...found, ...notes, ...(debated?.blocks ?? [])],
  };
}
