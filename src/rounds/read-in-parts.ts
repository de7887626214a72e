import pLimit from "p-limit";
import * as z from "zod";
import { awaitAll } from "../common/await-all.ts";
import { Failure } from "../common/failure.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Reported } from "../findings/ground.ts";
import { FINDING_RULES, findingsField, withFindings } from "../findings/schema.ts";
import { required } from "../meeting/answer-fields.ts";
import { shape } from "../meeting/answer-schema.ts";
import type { Meeting, Room, Seat } from "../meeting/types.ts";
import type { Packet } from "../packet/packet.ts";
import type { Part } from "../packet/parts.ts";
import type { Source } from "../packet/source.ts";

const PARTS_AT_ONCE = 8;
/** Money for this many rounds on the overview is kept for the mode itself, but never more than half. */
const ROUNDS_KEPT = 8;
const MAX_NOTES = 60_000;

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
  /** The seat, with its own notes on the parts if it took any. */
  briefed(seat: Seat): Seat;
  raised: Reported[];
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

/** How many of these costs fit, taken in order. */
function countAffordable(costs: number[], cents: number): number {
  let total = 0;
  for (const [index, cost] of costs.entries()) {
    total += cost;
    if (total > cents) return index;
  }
  return costs.length;
}

/** Reads parts in order for as long as the money lasts. Estimates are high, so what is left is counted again after each wave. */
async function readWithinBudget(
  meeting: Meeting,
  { parts, overview }: Packet,
  seats: Seat[],
  read: (part: Part, index: number) => Promise<Notes[]>,
): Promise<Notes[]> {
  const costs = parts.map(({ text }) => meeting.estimate(seats, overview + text));
  const kept = Math.min((await meeting.spare("budget")) / 2, ROUNDS_KEPT * meeting.estimate(seats, overview));
  const limit = pLimit(PARTS_AT_ONCE);
  const taken: Notes[] = [];
  let done = 0;
  while (done < parts.length) {
    const spare = await meeting.spare(`budget after ${done} parts`);
    const wave = parts.slice(done, done + countAffordable(costs.slice(done), spare - kept));
    if (wave.length === 0) break;
    const notes = await awaitAll(wave.map((part, index) => limit(read, part, done + index)));
    taken.push(...notes.flat());
    done += wave.length;
  }
  if (done > 0) return taken;
  throw new Failure(
    "The budget does not cover even one part of this change.",
    "Raise `budget` in `.github/council.yml`. An App's operator may have set a lower one.",
  );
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
    const room = meeting.within("room", { context, tools: [...source.tools, ...own], part: 0 });
    return { room, briefed: (seat) => seat, raised: [] };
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
  return { room, briefed: (seat) => withNotes(seat, taken), raised: taken };
}
