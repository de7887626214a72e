import * as z from "zod";
import { paragraphs } from "../common/tagged.ts";
import { choice, required } from "../meeting/answer-fields.ts";
import { labelled, md } from "../report/blocks.ts";
import type { Words } from "../report/report.ts";
import { type Raised, SEVERITIES } from "./finding.ts";

const seatFinding = z.object({
  path: z.string(),
  side: choice(["new", "old"], 'old: you quote removed lines, marked "-". new: any other lines.'),
  line: z.int().describe("The number shown beside the first quoted line."),
  quote: z
    .string()
    .describe(
      "The one to five whole, consecutive lines at fault, copied exactly with their indentation, without numbers or marks. They may be unchanged lines that the change breaks. Never mix removed lines with others.",
    ),
  title: required("What breaks, in under ten words."),
  problem: required(
    "The concrete way it goes wrong: this input or state, then this result. Name as file:line any other code that it turns on. At most three sentences.",
  ),
  severity: choice(
    SEVERITIES,
    "blocker: a wrong result, a crash, lost data or a security hole that you can trace. concern: a real defect that needs rare conditions or does limited harm. nit: worth a fix, harms nothing.",
  ),
  there_before: z.boolean().describe("It failed in the same way before this change."),
  decision: z.string().describe('The id of a <decision> that this goes against, which is a concern at least. Or "".'),
  fix: z.string().describe('One sentence, or "".'),
  replacement: z
    .string()
    .describe(
      'Code that can stand in place of exactly the quoted lines, indented like them, when that is the whole fix. Otherwise "".',
    ),
});

export const findingsField = z.array(seatFinding);

export type SeatFinding = z.infer<typeof seatFinding>;

export const FINDING_RULES = paragraphs(
  "A finding is a defect that this change causes or exposes, and that its author would thank you for. Go through every changed file. Removed lines count: work out what each one did, and what happens now without it. Before you report one, trace it through the code, and drop it if something there already prevents it. Report each defect once.",
  "Leave out style, taste, wishes for more tests or comments, and anything that only might be wrong. Of the faults that were there before, report only a blocker that you happen to see. No findings is a good answer.",
);

export const asRaised = ({ side, problem, there_before, ...same }: SeatFinding): Raised => ({
  ...same,
  side: side === "old" ? "LEFT" : "RIGHT",
  text: problem,
  thereBefore: there_before,
});

/** A seat's words with its findings, which the minutes keep in case the run ends before the chair has ruled. */
export function withFindings(words: Words, findings: SeatFinding[]): Words {
  const shown = findings.flatMap(({ severity, path, line, title, problem, fix }) => [
    md`*${severity}* at ${{ code: `${path}:${line}` }}: ${title} · ${problem}`,
    labelled("Fix", fix),
  ]);
  return { ...words, rest: [...words.rest, ...shown], findings: findings.map(asRaised) };
}
