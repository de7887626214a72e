import * as z from "zod";
import { paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Reported } from "../findings/ground.ts";
import { FINDING_RULES, findingsField, withFindings } from "../findings/schema.ts";
import { required } from "../meeting/answer-fields.ts";
import { shape } from "../meeting/answer-schema.ts";
import type { Meeting, Room, Seat } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import { readWithinBudget } from "./read-within-budget.ts";

const MAX_NOTES = 60_000;
const MAX_DIGEST = 12_000;

const REMINDER =
  "The change was too large to show whole, so you read it in parts. The findings that you reported then are on file: do not report them again. Add one only for a defect that lies between parts, and read its lines with read_file before you quote them.";

const notesShape = shape({
  name: "submit_notes",
  description: "Your notes and findings on one part of a large change.",
  schema: z.object({
    notes: required(
      "What this part changes, and what you must remember to judge the whole: contracts that changed, and doubts to settle elsewhere. At most 120 words.",
    ),
    findings: findingsField,
  }),
  words: ({ notes, findings }) => withFindings({ tags: [], lead: notes, rest: [] }, findings),
});

type Notes = Reported & { part: string; notes: string };

export type ChangeRead = {
  /** Where the mode runs. Its context is the whole change if that fits, and otherwise the overview. */
  room: Meeting;
  /** The same room, for rounds in which seats report no findings. Those do not count as reading the change. */
  aside: Meeting;
  /** The seat, with its own notes on the parts if it took any. */
  briefed(seat: Seat): Seat;
  raised: Reported[];
  /** What each part changes, for someone who has read none of them. */
  digest: string;
};

function withNotes(seat: Seat, taken: Notes[]): Seat {
  const own = taken.filter((entry) => entry.seat === seat.name);
  if (own.length === 0) return seat;
  const texts = own.map(({ part, notes, findings }) => {
    const reported = findings.map(({ severity, path, title }) => `Reported (${severity}) in ${path}: ${title}`);
    return tagged("your_notes", clip([notes, ...reported].join("\n"), MAX_NOTES / own.length), { on: part });
  });
  return { ...seat, role: paragraphs(seat.role, REMINDER, ...texts) };
}

function digestOf(taken: Notes[]): string {
  const byPart = [...new Map(taken.map(({ part, notes }) => [part, notes]))];
  const texts = byPart.map(([on, notes]) => tagged("notes", clip(notes, MAX_DIGEST / byPart.length), { on }));
  return paragraphs(...texts);
}

/** Gets the seats through the change, whatever its size: a large one is read once, in parts. */
export async function readInParts(
  meeting: Meeting,
  source: Source,
  seats: Seat[],
  own: Room["tools"],
): Promise<ChangeRead> {
  const { overview, parts } = source.packet;
  if (parts.length <= 1) {
    const context = [paragraphs(overview, parts[0]?.text)];
    const shared = { context, tools: [...source.tools, ...own] };
    const room = meeting.within("room", { ...shared, part: 0 });
    return { room, aside: meeting.within("room", shared), briefed: (seat) => seat, raised: [], digest: "" };
  }

  const tools = [...source.tools, notesShape, ...own];
  const taken = await readWithinBudget(meeting, source.packet, seats, async ({ text }, index) => {
    const part = `part ${index + 1} of ${parts.length}`;
    const task = `The change is too large to read at once. The files above are ${part}. You will not see them again, only your notes, so report every finding in them now.`;
    const voices = await meeting
      .within(part, { context: [overview, text], tools, part: index })
      .fanOut("notes", seats, {
        round: `Notes on ${part}`,
        shape: notesShape,
        optional: index > 0,
        turns: 2,
        prompt: () => paragraphs(task, FINDING_RULES),
      });
    return voices.map(({ name, answer }) => ({ seat: name, part, ...answer }));
  });
  const room = meeting.within("room", { context: [overview], tools });
  return {
    room,
    aside: room,
    briefed: (seat) => withNotes(seat, taken),
    raised: taken,
    digest: digestOf(taken),
  };
}
