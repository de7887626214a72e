import * as z from "zod";
import { findingsField, type SeatFinding, withFindings } from "../../findings/schema.ts";
import { choice, confidence, points, prose, required, titledFields } from "../../meeting/answer-fields.ts";
import type { AnswerOf, Shape } from "../../meeting/answer-schema.ts";
import { labelled } from "../../report/blocks.ts";
import { closingShape } from "../../rounds/closing-schema.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";

const opinion = z.object({
  position: required(
    "Your one main point, seen from your own questions, in one or two plain sentences of at most 25 words in all. It must make sense alone, so name the defect or the fact that decides your stance. No list of findings.",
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
  words(answer) {
    const rest = [...titledFields(opinion, answer), labelled("Confidence", answer.confidence)];
    return withFindings({ tags: [answer.stance], lead: answer.position, rest }, answer.findings ?? []);
  },
});

const freeStance = required("One of the listed options, word for word, or your own in at most six words.");
const changeStance = choice(
  CHANGE_STANCES,
  "ship: merge as it is. fix first: a blocker or a concern must be fixed. rethink: the approach itself is wrong.",
);

export const onChange = positionShape("submit_review", { findings: findingsField, stance: changeStance });
export const onQuestionAboutChange = positionShape("submit_position", { findings: findingsField, stance: freeStance });
export const onQuestion = positionShape("submit_position", { stance: freeStance });

export const synthesis = closingShape("submit_synthesis", "Your rulings and your synthesis.", {
  agreed: prose(
    "Agreed",
    'What all voices hold, in one sentence of at most 20 words. "" if the findings or the stances already say it.',
  ),
  split: prose("Split", 'Where they really differ, in one sentence, or "" if they do not.'),
  crux: prose(
    "It turns on",
    'The one unknown fact that would change the answer, as a short question, or "" if there is none.',
  ),
  changed: prose(
    "Since the last verdict",
    'If an <earlier_verdict> is shown, what has changed and why, in one or two sentences. Otherwise "".',
  ),
  own_note: prose(
    "The chair's own note",
    'Only something that should stop the work and that every voice missed. Nearly always "".',
  ),
  options: z
    .array(z.object({ option: z.string(), gains: z.string(), gives_up: z.string() }))
    .describe(
      "Only for a split that the evidence leaves open: the two or three ways to go, in a few words a cell. Otherwise empty.",
    ),
  question: z.string().describe('With options, the one question that the person must answer. Otherwise "".'),
  map: z.array(z.object({ where: z.string(), what: z.string() })).describe("Empty unless your task asks for a map."),
});

export type Summary = AnswerOf<typeof synthesis>;
