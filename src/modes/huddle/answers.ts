import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { FINDING_RULES, findingsField, withFindings } from "../../findings/schema.ts";
import { choice, confidence, points, prose, required } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import { md } from "../../report/blocks.ts";
import { closingShape } from "../../rounds/closing-schema.ts";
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

export const hatTask = (hat: Hat, { options }: Agenda, isChange: boolean): string =>
  paragraphs(
    `Wear the ${hatName(hat)}, on the <topic> or, without one, on the thread itself. ${HATS[hat]}`,
    options.length > 0 &&
      `The options: ${options.join("; ")}.${hat === "red" || options === CHANGE_STANCES ? "" : " Also question the list itself, in this hat's way."}`,
    isChange && (hat === "black" || hat === "white") ? FINDING_RULES : "Leave `findings` empty.",
  );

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

export const summary = closingShape("submit_summary", "Your rulings and the Chairperson's Summary.", {
  headline: required("The recommendation, in at most ten words."),
  opening: required("For someone on a phone: the recommendation and the strongest dissent, in at most 60 words."),
  by_hat: z
    .array(z.object({ hat: z.string(), finding: z.string() }))
    .describe("For each hat that was worn, its key finding in one sentence."),
  agreed: points("Where the team agreed", "At most three."),
  disagreed: points(
    "Where it disagreed",
    "At most three: the disagreement, why it matters, and which view weighs more.",
  ),
  recommendation: required("What to do, in at most three sentences that add to the opening."),
  confidence,
  confidence_reason: z.string().describe("One short sentence."),
  strongest_dissent: z.string().describe("One sentence."),
  reverse_if: z.string().describe("The fact that would reverse the recommendation."),
  now: prose("Now", "The next step, in one sentence."),
  later: prose("Later", 'One sentence, or "".'),
  watch: prose("Watch", 'One sentence, or "".'),
});
