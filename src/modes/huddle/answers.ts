import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { FINDING_RULES, findingsField, withFindings } from "../../findings/schema.ts";
import { choice, confidence, required } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import { md } from "../../report/blocks.ts";
import { closingShape } from "../../rounds/closing-schema.ts";
import { followsField } from "../../rounds/followed.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";
import type { Agenda } from "./agenda.ts";
import { HATS, type Hat, hatName } from "./hats.ts";

const SYNOPSIS_WORDS = 400;

const turn = {
  contribution: required("Two to four points under this hat, as a Markdown list of at most 130 words in all."),
  stance: required(
    "Hat off: the option that you would choose as things stand, word for word, or your own in at most six words.",
  ),
  because: z.string().describe("Why that stance, in one short sentence."),
};

export const contribution = shape({
  name: "submit_contribution",
  description: "Your contribution under one hat.",
  schema: z.object({ findings: findingsField, ...turn }),
  words: ({ contribution, stance, because, findings }) =>
    withFindings({ tags: [stance], lead: contribution, rest: [because] }, findings),
});

export const groupContribution = shape({
  name: "submit_sections",
  description: "One section for each lens of your sub-group.",
  schema: z.object({ findings: findingsField, sections: z.array(z.object({ lens: z.string(), ...turn })).min(1) }),
  words: ({ sections, findings }) => {
    const rest = sections.flatMap(({ lens, stance, contribution, because }) => [
      md`*${lens}* · ${stance}`,
      contribution,
      because,
    ]);
    return withFindings({ tags: ["one call for its lenses"], lead: "", rest }, findings);
  },
});

export function hatTask(hat: Hat, { options }: Agenda, seeksDefects: boolean): string {
  const mayDoubtOptions = hat !== "red" && options !== CHANGE_STANCES;
  return paragraphs(
    tagged("options", options.join("\n")),
    `Wear the ${hatName(hat)}, on the <topic> or, without one, on the conversation itself. ${HATS[hat]}`,
    options.length > 0 && "Take your stance from the <options>.",
    options.length > 0 && mayDoubtOptions && "Also question the list itself, in this hat's way.",
    seeksDefects
      ? `Whatever your hat, the change's defects go in \`findings\`. ${FINDING_RULES}`
      : "Leave `findings` empty.",
  );
}

export const steering = shape({
  name: "submit_phase",
  description: "Your summary of this phase, and where the meeting goes next.",
  schema: z.object({
    summary: required("100 to 200 words: what each voice added, and where they clashed."),
    synopsis: required(
      `The whole meeting so far, in at most ${SYNOPSIS_WORDS} words. It is all that the members will remember, so keep the facts, the file references and the open disagreements.`,
    ).refine((text) => text.split(/\s+/).length <= SYNOPSIS_WORDS, `it is over ${SYNOPSIS_WORDS} words`),
    next: choice(
      ["continue", "skip the next hat", "second green pass", "conclude"],
      "Nearly always continue. Skip when the facts show a simple problem. Give Green a second pass when a critical risk has no answer. Conclude when the answers circle.",
    ),
    why: z.string().describe('Unless you continue, the reason in one sentence. Otherwise "".'),
    question: z.string().describe('One concrete question for the hat that comes next, or "" if none does.'),
  }),
});

export const summary = closingShape("submit_summary", "Your rulings and your summary of the meeting.", {
  headline: required("The recommendation, in at most ten words."),
  recommendation: required(
    "What to do and the main reason, whole, for someone who reads nothing else. At most 40 words.",
  ),
  case_against: z.string().describe('The strongest argument against it that a voice made, in at most 20 words, or "".'),
  follows: followsField,
  confidence,
  confidence_reason: z.string().describe("One short sentence."),
  reverse_if: z.string().describe("The fact that would reverse the recommendation, in one short sentence."),
  now: z.string().describe('The first thing to do, in one sentence, or "" if the recommendation says it.'),
  later: z.string().describe('One sentence, or "".'),
  watch: z.string().describe('One sentence, or "" if it is the fact that would reverse the recommendation.'),
  by_hat: z
    .array(z.object({ hat: z.string(), finding: z.string() }))
    .describe("For each hat that was worn, its key point in one sentence."),
  agreed: z.array(z.string()).describe("Where the team agreed, if no field above says it. At most two."),
  disagreed: z
    .array(z.string())
    .describe("At most two, if no field above says it: a disagreement, why it matters, and which view weighs more."),
});
