import * as z from "zod";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { type AnswerOf, shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import type { Dissent } from "../../report/report.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { commentText } from "./describe.ts";
import { delegateOf, type Remark, type Rounds } from "./rounds.ts";
import { ProposedStep } from "./state.ts";

const proposal = shape({
  name: "submit_path",
  description: "The order in which the pull requests should land.",
  schema: z.object({
    steps: z.array(ProposedStep),
    disputes: z
      .array(z.object({ number: z.int(), settled: z.boolean(), why: z.string() }))
      .describe("One entry for each <remark> that disputes a path."),
  }),
});

const TASK =
  "Order every pull request, first to land first. What one depends on comes before it. A refactor comes before an addition that it collides with. Otherwise put first what is ready and unblocks the most. Authors' and maintainers' comments outrank what delegates infer.";

function dissentOf({ number, text }: Remark, rulings: AnswerOf<typeof proposal>["disputes"]): Dissent {
  const entry = { seat: delegateOf(number).name, words: text };
  const ruling = rulings.find((each) => each.number === number);
  if (!ruling) return { ...entry, fate: "contested, not addressed", why: "" };
  return { ...entry, fate: ruling.settled ? "settled" : "contested", why: ruling.why };
}

/** The chair's order, and what became of each dispute. If the chair fails, code alone sets the order. */
export async function propose(
  meeting: Meeting,
  { board, remarks }: Rounds,
  comments: Comment[],
): Promise<{ proposed: ProposedStep[]; dissent: Dissent[] }> {
  const said = remarks.map(({ number, text, disputes }) =>
    tagged("remark", text, { number, disputes: String(disputes) }),
  );
  const chair = await meeting.within("path", { context: [board], tools: [proposal] }).ask("path", CHAIR, {
    round: "The path",
    shape: proposal,
    closing: true,
    prompt: () => paragraphs(...said, commentText(comments), TASK),
  });
  const { steps = [], disputes: rulings = [] } = chair?.answer ?? {};
  const disputing = remarks.filter(({ disputes }) => disputes);
  return { proposed: steps, dissent: disputing.map((remark) => dissentOf(remark, rulings)) };
}
