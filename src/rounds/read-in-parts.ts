import pLimit from "p-limit";
import * as z from "zod";
import { awaitAll } from "../common/await-all.ts";
import { Failure } from "../common/failure.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import { FINDING_RULES, findingsField, findingWords, type Raised } from "../findings/ground.ts";
import { required } from "../meeting/answer-fields.ts";
import { shape } from "../meeting/answer-schema.ts";
import type { Meeting, Room, Seat } from "../meeting/types.ts";
import type { Part } from "../packet/parts.ts";
import type { Source } from "../packet/source.ts";

const PARTS_AT_ONCE = 8;
/** The rest of the budget is for the mode itself, and for looking things up. */
const BUDGET_SHARE = 0.5;
const MAX_NOTES = 60_000;

const notes = shape({
  name: "submit_notes",
  description: "Your notes and findings on one part of a large change.",
  schema: z.object({
    notes: required(
      "What this part changes, and what you must remember to judge the whole: contracts that changed, and doubts to settle elsewhere. At most 120 words.",
    ),
    findings: findingsField,
  }),
  words: ({ notes, findings }) => ({ tags: [], lead: notes, rest: findingWords(findings) }),
});

export type Survey = {
  /** Where the mode runs. Its context is the whole change if that fits, and otherwise the overview. */
  room: Meeting;
  /** The seat, with its own notes on the parts if it took any. */
  briefed(seat: Seat): Seat;
  raised: Raised[];
};

async function affordable(meeting: Meeting, source: Source, seats: Seat[]): Promise<Part[]> {
  const { parts, overview } = source.packet;
  let left = (await meeting.spare("budget")) * BUDGET_SHARE;
  const over = parts.findIndex((part) => {
    left -= meeting.estimate(seats, overview + part.text);
    return left < 0;
  });
  if (over === 0)
    throw new Failure(
      "The budget does not cover even one part of this change.",
      "Raise `budget` in `.github/council.yml`. An App's operator may have set a lower one.",
    );
  const beyond = over < 0 ? [] : parts.slice(over);
  source.miss(beyond.flatMap(({ paths }) => paths.map((path) => ({ path, why: "beyond the budget" }))));
  return parts.slice(0, parts.length - beyond.length);
}

/** Gets the seats through the change, whatever its size: a large one is read once, in parts. */
export async function readInParts(
  meeting: Meeting,
  source: Source,
  seats: Seat[],
  own: Room["tools"],
): Promise<Survey> {
  const { overview, parts } = source.packet;
  if (parts.length <= 1) {
    const context = [paragraphs(overview, parts[0]?.text)];
    return {
      room: meeting.within("room", { context, tools: [...source.tools, ...own], part: 0 }),
      briefed: (seat) => seat,
      raised: [],
    };
  }

  const tools = [...source.tools, notes, ...own];
  const limit = pLimit(PARTS_AT_ONCE);
  const read = async (part: Part, index: number) => {
    const name = `part ${index + 1} of ${parts.length}`;
    const voices = await meeting
      .within(name, { context: [overview, part.text], tools, part: index })
      .fanOut("notes", seats, {
        round: `Notes on ${name}`,
        shape: notes,
        optional: index > 0,
        turns: 2,
        prompt: () =>
          paragraphs(
            `The change is too large to read at once. The files above are ${name}. You will not see them again, only your notes.`,
            FINDING_RULES,
          ),
      });
    if (voices.length === 0) source.miss(part.paths.map((path) => ({ path, why: "no seat answered on its part" })));
    return voices.map(({ name: seat, answer }) => ({ seat, part: name, ...answer }));
  };
  const reading = (await affordable(meeting, source, seats)).map((part, index) => limit(read, part, index));
  const taken = (await awaitAll(reading)).flat();

  function briefed(seat: Seat): Seat {
    const mine = taken.filter((entry) => entry.seat === seat.name);
    const texts = mine.map(({ part, notes, findings }) => {
      const reported = findings.map(({ severity, path, title }) => `Reported (${severity}) in ${path}: ${title}`);
      return tagged("your_notes", clip([notes, ...reported].join("\n"), MAX_NOTES / mine.length), { on: part });
    });
    const reminder =
      "The change was too large to show whole, so you read it in parts. The findings that you reported then are on file: do not report them again.";
    return mine.length ? { ...seat, role: paragraphs(seat.role, reminder, ...texts) } : seat;
  }
  return { room: meeting.within("room", { context: [overview], tools }), briefed, raised: taken };
}
