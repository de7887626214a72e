import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { FINDING_RULES, findingsField, findingWords, type SeatFinding } from "../../findings/ground.ts";
import { choice, confidence, points, prose, required, titledFields } from "../../meeting/answer-fields.ts";
import type { Shape } from "../../meeting/answer-schema.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";
import { closingShape } from "../../rounds/synthesise.ts";

const opinion = z.object({
  position: required(
    "What your own questions show, in one or two sentences of at most 30 words in all. Your stance and your findings are shown beside it, so give the consequence that you care about and do not list them again.",
  ),
  reasons: points("Reasons", "Two or three, one short sentence each, that add to the position and the findings."),
  risks: points(
    "Risks",
    "What could go wrong if your view is followed, or something unchecked that could change your stance. At most two, and often none.",
  ),
  against: prose("The case against the obvious answer", 'The contrarian only. Everyone else: "".'),
  confidence,
});

export type Position = z.infer<typeof opinion> & { stance: string; findings?: SeatFinding[] };

const positionShape = (name: `submit_${string}`, fields: z.ZodRawShape): Shape<Position> => ({
  name,
  description: "Your own answer, given without seeing any other.",
  schema: z.object({ ...fields, ...opinion.shape }) as unknown as z.ZodType<Position>,
  words: (answer) => ({
    tags: [answer.stance, `${answer.confidence} confidence`],
    lead: answer.position,
    rest: [...titledFields(opinion, answer), ...findingWords(answer.findings ?? [])],
  }),
});

const freeStance = required("One of the listed options, word for word, or your own in at most six words.");
const changeStance = choice(
  CHANGE_STANCES,
  "ship: merge as it is. fix first: a blocker or a concern must be fixed. rethink: the approach itself is wrong.",
);

export const onChange = positionShape("submit_review", { findings: findingsField, stance: changeStance });
export const onQuestionAboutChange = positionShape("submit_position", { findings: findingsField, stance: freeStance });
export const onQuestion = positionShape("submit_position", { stance: freeStance });

const CONTRARIAN =
  "You are also the contrarian. Work out what the obvious answer is. In `against`, say what you would do instead and the strongest honest reason, in at most 30 words. Give only that case: do not introduce it or rebut it. Invent no defect for it, and keep your own stance honest.";

export const seatTask = (seat: { isChange: boolean; topic: string; options: string[]; contrarian: boolean }): string =>
  paragraphs(
    seat.topic
      ? "Answer the <topic>."
      : seat.isChange
        ? "Review this change."
        : "Answer the question that this issue raises.",
    "Others are answering from other angles at the same time. Go deep on your own questions, but never keep quiet about a serious defect because it is someone else's field.",
    seat.options.length > 0 && `The options:\n${seat.options.map((option) => `- ${option}`).join("\n")}`,
    seat.isChange && FINDING_RULES,
    seat.contrarian && CONTRARIAN,
  );

export const synthesis = closingShape("submit_synthesis", "Your rulings and your synthesis.", {
  agreed: prose("Agreed", 'What all voices hold, in one sentence of at most 20 words, or "".'),
  split: prose("Split", 'Where they really differ, in one sentence, or "" if they do not.'),
  crux: prose(
    "Crux",
    'The one unknown fact that would change the answer, as a short question, or "" if there is none.',
  ),
  changed: prose(
    "Since the last verdict",
    'If an <earlier_verdict> is shown, what has changed and why, in one or two sentences. Otherwise "".',
  ),
  own_note: prose("The chair's own note", 'Only something serious that every voice missed. Nearly always "".'),
  options: z
    .array(z.object({ option: z.string(), gains: z.string(), gives_up: z.string() }))
    .describe(
      "Only for a split that the evidence leaves open: the two or three ways to go, in a few words a cell. Otherwise empty.",
    ),
  question: z.string().describe('With options, the one question that the person must answer. Otherwise "".'),
});

export const CHAIR_TASK =
  "Say what became of each <dissent>. Then sum up for a person who has ten seconds and has already read the findings.";
