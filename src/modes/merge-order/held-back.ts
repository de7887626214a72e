import * as z from "zod";
import { ancestors } from "../../common/dependencies.ts";
import { paragraphs, tagged } from "../../common/tagged.ts";
import { shape } from "../../meeting/answer-schema.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Comment } from "../../packet/ports.ts";
import { CHAIR } from "../../rounds/chair.ts";
import { commentText } from "./describe.ts";
import type { Step } from "./state.ts";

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

/** Pull requests that get no go, each with the reason. */
export type HeldBack = Map<number, string>;

const waitsOf = ({ after }: Step): number[] => after.map(({ number }) => number);

const haveSameMembers = (a: number[], b: number[]): boolean =>
  a.every((each) => b.includes(each)) && b.every((each) => a.includes(each));

/** How a step differs from the one that was approved. A collision with one that has closed no longer matters. */
function changeIn(now: Step, approved: Step, open: number[]): string | undefined {
  const rivalsOf = ({ overlaps }: Step): number[] =>
    overlaps.map(({ other }) => other).filter((other) => open.includes(other));
  if (waitsOf(approved).some((number) => !waitsOf(now).includes(number)))
    return "what it waited on has changed or closed";
  const isSame = haveSameMembers(waitsOf(now), waitsOf(approved)) && haveSameMembers(rivalsOf(now), rivalsOf(approved));
  return isSame ? undefined : "a push or an edit changed what it collides with or waits on";
}

/** Without an answer this throws: no go is sent past an objection that nobody has read. */
async function weighComments(meeting: Meeting, steps: Step[], comments: Comment[]): Promise<HeldBack> {
  if (comments.length === 0) return new Map();
  const lines = steps.map(({ number, title, owner, action }) => `PR ${number} by ${owner}: ${title}. ${action}`);
  const room = meeting.within("evidence", { context: [tagged("path", lines.join("\n"))], tools: [bearing] });
  const [chair] = await room.fanOut("evidence", [CHAIR], {
    round: "New comments",
    shape: bearing,
    closing: true,
    prompt: () => paragraphs(commentText(comments), TASK),
  });
  return new Map(chair?.answer.changed.map(({ number, why }) => [number, why]));
}

/** The steps that pushes and comments since the path have changed, and those that wait on them. */
export async function findHeldBack(
  meeting: Meeting,
  approved: Step[],
  now: Step[],
  comments: Comment[],
): Promise<HeldBack> {
  const open = now.map(({ number }) => number);
  const byComments = await weighComments(meeting, now, comments);
  const held: HeldBack = new Map();
  for (const step of now) {
    const before = approved.find(({ number }) => number === step.number) as Step;
    const why = byComments.get(step.number) ?? changeIn(step, before, open);
    if (why !== undefined) held.set(step.number, why);
  }

  const needs = new Map(now.map((step) => [step.number, waitsOf(step)]));
  const changed = [...held.keys()];
  for (const number of open.filter((each) => !held.has(each))) {
    const awaited = ancestors(needs, number);
    const cause = changed.find((other) => awaited.has(other));
    if (cause) held.set(number, `it waits on PR ${cause}`);
  }
  return held;
}
