import * as z from "zod";
import { SEVERITIES } from "../findings/finding.ts";

const words = (about: string) => z.string().describe(about);
const wordsOrNull = (about: string) => z.string().nullable().describe(about);

const finding = z.object({
  id: words("What `/council --dismiss ID` takes. It survives pushes and rebases."),
  severity: z.enum(SEVERITIES),
  path: z.string(),
  line: z.int().describe("Its first line, at `commit`."),
  end_line: z.int(),
  side: z
    .enum(["head", "base"])
    .describe("With `base`, the change removed these lines, and they have the old numbers."),
  commit: words("The commit at which it was raised."),
  quote: words("The code that it is about."),
  title: z.string(),
  text: z.string(),
  fix: z.string(),
  seats: z.array(z.string()).describe("The seats that found it."),
  panel: z.int().describe("How many seats answered in that review."),
  folded: wordsOrNull("Why it is shown only folded. It then counts in neither the headline nor a gate."),
  dismissed_by: wordsOrNull("Someone whose dismissal does not clear it, such as the pull request's author."),
  url: wordsOrNull("Where it was posted."),
});

const position = z.object({
  seat: z.string(),
  round: z.string(),
  tags: z.array(z.string()).describe("Its stance, and its role if it had one."),
  text: words("The seat's own words."),
  detail: words("Its reasons, in Markdown."),
});

const dissent = z.object({
  seat: z.string(),
  text: words("The seat's own words."),
  fate: words("What became of it, such as `overruled`."),
  why: words("The chair's reason."),
});

/** Within one version, fields are only ever added. */
const publicReport = z.object({
  version: z.literal(1),
  state: z.enum(["passed", "blocked", "unreviewed"]).describe("Where there is no change, it is `unreviewed`."),
  unreviewed: wordsOrNull("Why the change does not count as reviewed. A blocked change can have this too."),
  commit: wordsOrNull("The head that `state` is about."),
  unread: z.array(z.object({ path: z.string(), why: z.string() })).describe("Files that still need a review."),
  findings: z.array(finding).describe("Every open finding, those of earlier reviews too, worst first."),
  positions: z.array(position),
  dissent: z.array(dissent),
  verdict: wordsOrNull("The whole verdict in Markdown. Null when no seat was convened."),
  failure: z.object({ cause: z.string(), fix: z.string() }).nullable().describe("Why this run did not finish."),
  seats: z.array(z.object({ name: z.string(), model: z.string(), answered: z.boolean() })),
  gaps: z
    .array(z.object({ kind: z.enum(["dropped", "tool"]), seat: z.string(), round: z.string(), why: z.string() }))
    .describe("Seats that dropped out, and lookups that failed."),
  cost: z.object({ dollars: z.number(), calls: z.int(), seconds: z.number() }).describe("Of this run alone."),
  shortened: z.boolean().optional().describe("Words were left out, so that it fits into an output of the Action."),
});

export type PublicReport = z.infer<typeof publicReport>;
export type PublicFinding = z.infer<typeof finding>;

export const reportJsonSchema = (): object => z.toJSONSchema(publicReport, { io: "input", target: "draft-7" });
