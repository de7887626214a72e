import * as z from "zod";
import { paragraphs, tagged } from "../../src/common/tagged.ts";
import { shape } from "../../src/meeting/answer-schema.ts";
import type { Seat } from "../../src/meeting/types.ts";
import type { Label } from "./cases.ts";
import { openMeetingIn } from "./meeting.ts";
import { type Defect, type Finding, keyOf } from "./results.ts";

const TOOL_TURNS = 8;

const JUDGE: Seat = {
  name: "Judge",
  tier: "deep",
  presides: true,
  role: "You are the judge. You grade what reviewers found in this change, as its maintainer would. The findings are unnamed and in random order. Neither a sure tone nor being said twice makes one true.",
};

const TASK =
  "Check each <finding> against the code. Put findings that describe the same defect into one entry, and grade each entry. Every finding belongs in an entry; one that reports two separate defects belongs in two. Then match the entries to each <label>, a defect that others reported. The labels are incomplete, and a match does not decide the grade.";

const grades = shape({
  name: "submit_grades",
  description: "The findings, grouped by defect and graded.",
  schema: z.object({
    defects: z.array(
      z.object({
        findings: z.array(z.int()).min(1).describe("The numbers of the findings that one fix would settle."),
        why: z.string().describe("What the code shows, in one sentence."),
        real: z.boolean().describe("The code does behave as they say."),
        worth: z
          .enum(["must", "should", "noise"])
          .describe(
            "must: a maintainer would not merge without a fix. should: they would want it fixed, now or soon. noise: they would not act, because it is false, far-fetched, trivial, intended or no concern of this change.",
          ),
        labels: z
          .array(z.int())
          .describe("The labels that name this same defect and what goes wrong. The same lines are not enough."),
      }),
    ),
  }),
});

type Graded = z.infer<typeof grades.schema>["defects"];

function mistakeIn(defects: Graded, findings: Finding[], labels: Label[]): string | undefined {
  const graded = defects.flatMap((defect) => defect.findings);
  const skipped = [...findings.keys()].filter((number) => !graded.includes(number));
  if (skipped.length > 0) return `these findings are in no entry: ${skipped.join(", ")}`;
  if (graded.some((number) => !findings[number])) return "an entry names a finding that does not exist";
  const matched = defects.flatMap((defect) => defect.labels);
  return matched.some((number) => !labels[number]) ? "an entry names a label that does not exist" : undefined;
}

/** Grades every arm's findings on one case together. The judge sees no arm, seat, severity or fold. */
export async function judge(cwd: string, labels: Label[], findings: Finding[]): Promise<Defect[]> {
  const byKey = new Map(findings.map((finding) => [keyOf(finding), finding]));
  // Keys are hashes, so their order is a shuffle.
  const keys = [...byKey.keys()].sort();
  const shown = keys.map((key) => byKey.get(key));
  const prompt = paragraphs(
    ...shown.map(({ path, line, title, text, fix }, number) =>
      tagged("finding", paragraphs(title, text, fix && `Fix: ${fix}`), { number, path, line }),
    ),
    ...labels.map(({ path, what }, number) => tagged("label", what, { number, path })),
    TASK,
  );

  const { meeting, source } = await openMeetingIn(cwd);
  const { overview, parts } = source.packet;
  const context = [paragraphs(overview, ...parts.map(({ text }) => text))];
  const room = meeting.within("judging", { context, tools: [...source.tools, grades] });
  const [{ answer }] = await room.fanOut("grades", [JUDGE], {
    round: "Judging",
    shape: grades,
    turns: TOOL_TURNS,
    prompt: () => prompt,
    check: ({ defects }) => mistakeIn(defects, shown, labels),
  });
  return answer.defects.map((defect) => ({ ...defect, findings: defect.findings.map((number) => keys[number]) }));
}
