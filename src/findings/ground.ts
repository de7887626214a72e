import * as z from "zod";
import { grouped, tagged, withoutSeal } from "../common/tagged.ts";
import { choice, required } from "../meeting/answer-fields.ts";
import type { Meeting } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import { type Block, labelled, md } from "../report/blocks.ts";
import { type Claim, SEVERITIES } from "./finding.ts";

const MAX_PER_ANSWER = 30;

export const findingsField = z
  .array(
    z.object({
      path: z.string(),
      line: z.int().describe("The number shown beside the first quoted line."),
      quote: z
        .string()
        .describe(
          "The one to five whole, consecutive lines at fault, copied exactly with their indentation, without numbers or marks. Quote new code or removed code, never both.",
        ),
      title: required("What breaks, in under ten words."),
      problem: required(
        "The concrete way it goes wrong: this input or state, then this result. At most three sentences.",
      ),
      severity: choice(
        SEVERITIES,
        "blocker: a wrong result, a crash, lost data or a security hole that you can trace. concern: a real defect that needs rare conditions or does limited harm. nit: worth a fix, harms nothing.",
      ),
      fix: z.string().describe('One sentence, or "".'),
      replacement: z
        .string()
        .describe(
          'Code that can stand in place of exactly the quoted lines, indented like them, when that is the whole fix. Otherwise "".',
        ),
    }),
  )
  .max(MAX_PER_ANSWER);

export type SeatFinding = z.infer<typeof findingsField>[number];

export const FINDING_RULES =
  "A finding is a defect that this change causes or exposes, and that its author would thank you for. Removed lines count: work out what each one did, and what happens now without it. Before you report one, trace it through the code, and drop it if something there already prevents it. Report each defect once. Leave out style, taste, wishes for more tests or comments, faults that were there before, and anything that only might be wrong. No findings is a good answer.";

export type Raised = { seat: string; findings: SeatFinding[]; blind?: boolean };

/** The seat's own words for its findings, for the minutes. */
export const findingWords = (findings: SeatFinding[]): Block[] =>
  findings.flatMap(({ severity, path, line, title, problem, fix }) => [
    md`*${severity}* at ${{ code: `${path}:${line}` }}: ${title} · ${problem}`,
    labelled("Fix", fix),
  ]);

/** Finds each finding's quote in the code, and shuffles them so that their order tells nothing. */
export async function ground(meeting: Meeting, source: Source, raised: Raised[]): Promise<Claim[]> {
  const all = raised.flatMap(({ seat, findings, blind = true }) =>
    findings.map((finding) => ({ seat, blind, finding })),
  );
  const places = await meeting.step("places", () =>
    Promise.all(all.map(({ finding }) => source.locate(finding.path, finding.quote, finding.line))),
  );
  const claims = all.map(({ seat, blind, finding: { line, problem, ...finding } }, index) => ({
    ...finding,
    ...places[index],
    line: places[index]?.anchor?.from ?? line,
    side: places[index]?.anchor?.side ?? "RIGHT",
    text: problem,
    seat,
    blind,
    replies: [],
  }));
  return meeting.shuffle("claims", claims).map((claim, index) => ({ ...claim, label: `F${index + 1}` }));
}

export function claimText(
  { label, severity, path, anchor, title, text, fix, replies }: Claim,
  withCode: boolean,
): string {
  const lines = [title, text, fix && `Fix: ${fix}`, ...replies.map((reply) => `Another voice replies: ${reply.text}`)];
  const code =
    withCode &&
    anchor &&
    tagged("code", anchor.around, { side: anchor.side === "LEFT" ? "before the change" : undefined });
  const at = `${path}:${anchor?.from}-${anchor?.to}${anchor?.side === "LEFT" ? " (removed)" : ""}`;
  return grouped("finding", [withoutSeal(lines.filter(Boolean).join("\n")), code || ""], { id: label, severity, at });
}
