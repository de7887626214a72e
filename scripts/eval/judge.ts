import * as z from "zod";
import { digest } from "../../src/common/digest.ts";
import { paragraphs, tagged } from "../../src/common/tagged.ts";
import { declare } from "../../src/meeting/answer-schema.ts";
import { DEFAULT_MODELS } from "../../src/model/catalog.ts";

const matches = {
  name: "submit_matches",
  description: "Which known bug each finding describes.",
  schema: z.object({
    matches: z.array(
      z.object({ finding: z.int(), bugs: z.array(z.int()).describe("Empty if it describes none of them.") }),
    ),
  }),
};

const TASK =
  "You are the judge. For each <finding>, list the <bug> numbers that it describes. It must name the same defect and what goes wrong, so that an author who acted on it would fix that bug. Pointing at the same lines is not enough.\n\nAnswer by calling submit_matches.";

/**
 * For each finding, the labelled bugs that it describes. In a small diff any remark lands on the right lines,
 * so a model compares the meaning. It does not learn whose finding is whose.
 */
export async function judge(model, bugs, findings) {
  if (bugs.length === 0 || findings.length === 0) return findings.map(() => []);
  const texts = findings.map(({ path, title, text }) => `${path}: ${title}\n${text}`);
  const shown = [...new Set(texts)].sort((a, b) => digest(a).localeCompare(digest(b)));
  const text = paragraphs(
    ...bugs.map(({ what, at }, number) => tagged("bug", `${at[0].path}: ${what}`, { number })),
    ...shown.map((finding, number) => tagged("finding", finding, { number })),
    TASK,
  );
  const reply = await model(
    {
      model: DEFAULT_MODELS.deep,
      system: "You grade code review findings.",
      tools: [declare(matches)],
      messages: [{ role: "user", content: [{ type: "text", text }] }],
      maxTokens: 8000,
    },
    { signal: new AbortController().signal, timeoutMs: 3_600_000, onStart() {} },
  );
  if (reply.stop !== "tool_use") throw new Error(`The judge did not answer: ${reply.problem?.why ?? reply.stop}`);
  const answer = matches.schema.parse(reply.content.find(({ type }) => type === "tool_use").input);
  return texts.map(
    (finding) =>
      answer.matches.find((match) => match.finding === shown.indexOf(finding))?.bugs.filter((bug) => bugs[bug]) ?? [],
  );
}
