import * as z from "zod";
import { paragraphs } from "../../common/tagged.ts";
import { FINDING_RULES, findingsField, withFindings } from "../../findings/schema.ts";
import { choice, confidence, points, required, titledFields } from "../../meeting/answer-fields.ts";
import { type Shape, shape } from "../../meeting/answer-schema.ts";
import type { Seat } from "../../meeting/types.ts";
import type { Packet } from "../../packet/packet.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { closingShape } from "../../rounds/closing-schema.ts";
import { followsField } from "../../rounds/followed.ts";
import { CHANGE_STANCES } from "../../rounds/stances.ts";

export const LEAD: Seat = {
  ...CHAIR,
  name: "Lead",
  role: "You lead a small team that investigates this repository. You split the work and judge what comes back. You do none of it yourself. Where members are shown under labels such as Voice-A, refer to them only by those exact labels.",
};

const reported = z.object({
  findings: findingsField,
  ruled_out: points("Ruled out", "Each hypothesis that you disproved, and the file:line that disproves it."),
  disputes: points("Disputes", "Where you disagree with another member's note or with the lead. Usually empty."),
  questions: points("For a person", "What only a person can answer, and what you could not look at."),
  result: required("What you found, task by task, with file:line. At most 150 words."),
  confidence,
});

const opinion = z.object({
  stance: choice(CHANGE_STANCES, "What should happen to the change. rethink: its approach itself is wrong."),
  because: z.string().describe("Why that stance, in one short sentence."),
});

export type MemberReport = z.infer<typeof reported> & Partial<z.infer<typeof opinion>>;

const reportShape = (schema: z.ZodType): Shape<MemberReport> => ({
  name: "submit_report",
  description: "Your report to the lead.",
  schema: schema as z.ZodType<MemberReport>,
  words(answer) {
    const tags = [answer.stance ?? [], `${answer.confidence} confidence`].flat();
    const rest = [answer.because ?? "", ...titledFields(reported, answer)];
    return withFindings({ tags, lead: answer.result, rest }, answer.findings);
  },
});

export const reportOnQuestion = reportShape(reported);
export const reportOnChange = reportShape(reported.extend(opinion.shape));

const MEMBER_RULES =
  "Dig with the repository tools, and stay in your scope. When you discover something that another member could use, put it on the whiteboard at once, in the same turn as your next look. A finding is a defect, or the cause that was asked for, and quotes the code that shows it. Not being able to look is different from finding nothing: say which it was. Never guess at what only a person can answer.";

export const memberTask = ({ isChange }: Packet): string =>
  paragraphs(
    MEMBER_RULES,
    isChange &&
      `Besides your tasks, review the change, and report a real defect even outside your scope. ${FINDING_RULES}`,
  );

export const result = closingShape("submit_result", "Your rulings and the team's result.", {
  headline: required("The answer, in at most ten words."),
  answer: required("The answer and the evidence that carries it, in at most 90 words."),
  follows: followsField,
  ruled_out: points("Ruled out", "Each hypothesis, and by what."),
  actions: points("Recommended actions", "In order, and none that only repeats a finding's fix. At most four."),
  questions: points("Open questions", "What only a person can answer. At most three."),
  send_back: z
    .string()
    .describe(
      'The label of one member whose report has a gap that changes the answer, and that it can close. Nearly always "".',
    ),
  follow_up: z.string().describe('What that member must find out, or "".'),
});

export const guidance = shape({
  name: "submit_guidance",
  description: "Your answer to a member's question.",
  schema: z.object({ decision: required("At most 40 words. If only a person can answer it, say so.") }),
});
