import * as z from "zod";
import { ancestors } from "../../common/dependencies.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import { CHAIR } from "../../rounds/chair.ts";
import type { Step } from "./path.ts";
import { commentText } from "./rounds.ts";

const bearing = shape({
  name: "submit_changes",
  description: "The steps that the new comments change.",
  schema: z.object({
    changed: z.array(
      z.object({ number: z.int(), why: z.string().describe("One short sentence, naming who said it.") }),
    ),
  }),
});

const TASK =
  "These comments came after the path was posted. List each step that one of them changes: it says that the work is not ready, is abandoned, has grown, or waits on something else. Agreement and chat change nothing.";

const footing = ({ after, overlaps }: Step): string =>
  JSON.stringify([after.map(({ number }) => number).sort(), overlaps.map(({ other }) => other).sort()]);

/** The steps that evidence since the path has changed, with those that wait on them, and why. */
export async function changedSteps(
  meeting: Meeting,
  approved: Step[],
  now: Step[],
  comments: Comment[],
): Promise<Map<number, string>> {
  const held = new Map<number, string>();
  const open = new Set(now.map(({ number }) => number));
  for (const step of now) {
    const before = approved.find(({ number }) => number === step.number) as Step;
    const overlaps = before.overlaps.filter(({ other }) => open.has(other));
    const gone = before.after.some(({ number }) => !step.after.some((need) => need.number === number));
    if (footing(step) !== footing({ ...before, overlaps }))
      held.set(
        step.number,
        gone
          ? "what it waited on has changed or closed"
          : "a push or an edit changed what it collides with or waits on",
      );
  }
  if (comments.length > 0) {
    const path = tagged(
      "path",
      now.map(({ number, title, owner, action }) => `PR ${number} by ${owner}: ${title}. ${action}`).join("\n"),
    );
    // Without an answer this throws: no go is sent past an objection that nobody has read.
    const [chair] = await meeting
      .within("evidence", { context: [path], tools: [bearing] })
      .fanOut("evidence", [CHAIR], {
        round: "New comments",
        shape: bearing,
        closing: true,
        prompt: () => paragraphs(commentText(comments), TASK),
      });
    for (const { number, why } of chair?.answer.changed ?? []) if (open.has(number)) held.set(number, why);
  }
  const needs = new Map(now.map(({ number, after }) => [number, after.map((need) => need.number)]));
  const changed = [...held.keys()];
  for (const { number } of now) {
    const cause = changed.find((other) => ancestors(needs, number).has(other));
    if (cause && !held.has(number)) held.set(number, `it waits on PR ${cause}`);
  }
  return held;
}
