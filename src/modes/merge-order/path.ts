import * as z from "zod";
import { ancestors, type Needs, ordered } from "../../common/dependencies.ts";
import { unique } from "../../common/lists.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { choice } from "../../meeting/answer-fields.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import type { Dissent } from "../../report/report.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { type Facts, needsOf, overlapsOf, troubles } from "./facts.ts";
import { commentText, delegateOf, type Rounds } from "./rounds.ts";

const proposal = shape({
  name: "submit_path",
  description: "The order in which the pull requests should land.",
  schema: z.object({
    steps: z.array(
      z.object({
        number: z.int(),
        kind: choice(["other", "refactor", "addition"]),
        action: z.string().describe("Its owner's next move, within work that it already owns, in at most 15 words."),
      }),
    ),
    disputes: z
      .array(z.object({ number: z.int(), settled: z.boolean(), why: z.string() }))
      .describe("One entry for each <remark> that disputes a path."),
  }),
});

const TASK =
  "Order every pull request, first to land first. What one depends on comes before it. A refactor comes before an addition that it collides with. Otherwise put first what is ready and unblocks the most. Authors' and maintainers' comments outrank what delegates infer.";

export type Step = {
  number: number;
  title: string;
  owner: string;
  action: string;
  /** What must land first, and why. */
  after: { number: number; why: string }[];
  overlaps: { other: number; region: string }[];
  troubles: string[];
  hold?: "deadlock" | "unknown" | undefined;
};

export type Proposed = z.infer<typeof proposal.schema>["steps"];

/** The chair's order is a preference. Code makes it meet the known dependencies, and settles each overlap. */
export function layOut(facts: Facts, proposed: Proposed, unknown: number[]): Step[] {
  const known = needsOf(facts);
  const numbers = unique([
    ...proposed.map(({ number }) => number).filter((number) => known.has(number)),
    ...known.keys(),
  ]);
  const of = (number: number) => proposed.find((step) => step.number === number);
  const needs: Needs<number> = new Map(numbers.map((number) => [number, [...(known.get(number) ?? [])]]));
  for (const { pair } of facts.overlaps) {
    const [refactor, addition] = (["refactor", "addition"] as const).map((kind) =>
      pair.find((number) => of(number)?.kind === kind),
    );
    const free = refactor && addition && ordered(needs).includes(refactor) && !ancestors(needs, refactor).has(addition);
    if (free) needs.get(addition)?.push(refactor);
  }
  const order = unique([...ordered(needs), ...numbers]);

  return order.flatMap((number, index) =>
    facts.pulls
      .filter((pull) => pull.number === number)
      .map((pull): Step => {
        const overlaps = overlapsOf(facts, number);
        const earlier = overlaps.filter(({ other }) => order.indexOf(other) < index && !pull.needs.includes(other));
        return {
          number,
          title: pull.title,
          owner: pull.author,
          action: of(number)?.action ?? "",
          after: [
            ...pull.needs.map((need) => ({
              number: need,
              why: need === pull.stackedOn ? "stacked on it" : "depends on it",
            })),
            ...earlier.map(({ other, region }) => ({ number: other, why: `both change \`${region}\`` })),
          ],
          overlaps,
          troubles: troubles(pull),
          hold: facts.deadlocks.flat().includes(number) ? "deadlock" : unknown.includes(number) ? "unknown" : undefined,
        };
      }),
  );
}

export async function propose(
  meeting: Meeting,
  { board, remarks }: Rounds,
  comments: Comment[],
): Promise<{ proposed: Proposed; dissent: Dissent[] }> {
  const said = remarks.map(({ number, text, disputes }) =>
    tagged("remark", text, { number, disputes: String(disputes) }),
  );
  const voice = await meeting.within("path", { context: [board], tools: [proposal] }).ask("path", CHAIR, {
    round: "The path",
    shape: proposal,
    closing: true,
    prompt: () => paragraphs(...said, commentText(comments), TASK),
  });
  const dissent = remarks
    .filter(({ disputes }) => disputes)
    .map(({ number, text }) => {
      const ruling = voice?.answer.disputes.find((each) => each.number === number);
      return {
        seat: delegateOf(number).name,
        words: text,
        fate: ruling ? (ruling.settled ? "settled" : "contested") : "contested, not addressed",
        why: ruling?.why ?? "",
      };
    });
  return { proposed: voice?.answer.steps ?? [], dissent };
}
