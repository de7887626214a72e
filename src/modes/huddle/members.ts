import { groupBy } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import type { SeatFinding } from "../../findings/schema.ts";
import type { Ask, Meeting, Seat } from "../../meeting/types.ts";
import type { Stand } from "../../rounds/stances.ts";
import type { Agenda, Lens } from "./agenda.ts";
import { contribution, groupContribution } from "./answers.ts";
import { hatName } from "./hats.ts";

/** What one call said in one phase. A sub-group's call has a stand for each of its lenses. */
export type Heard = { seat: Seat; text: string; stands: Stand[]; findings: SeatFinding[] };

const described = ({ name, why }: Lens): string => (why ? `${name} (${why})` : name);
const groupName = (group: number): string => `Sub-group ${group + 1}`;

export function membersOf({ mode, lenses, hats, grouped }: Agenda, tier: Seat["tier"]): Seat[] {
  const role = (lens: Lens | undefined): string =>
    `You are in a Six Thinking Hats meeting.${lens ? ` Your lens: ${described(lens)}. It decides what you look at, so say what only this profession would notice.` : ""} The hat decides how you think.`;
  if (mode === "solo") return hats.map((hat) => ({ name: hatName(hat), tier, role: role(lenses[0]) }));
  if (!grouped) return lenses.map((lens) => ({ name: lens.name, tier, role: role(lens) }));
  return [...groupBy(lenses, ({ group }) => group)].map(([group, own]) => ({
    name: groupName(group),
    tier,
    role: `You voice a sub-group of a Six Thinking Hats meeting. Write a separate section for each of these lenses, under its exact name, and let them disagree: ${own.map(described).join("; ")}.`,
  }));
}

type Phase = Omit<Ask<unknown>, "shape" | "check">;

export async function hear(room: Meeting, key: string, seats: Seat[], agenda: Agenda, phase: Phase): Promise<Heard[]> {
  if (!agenda.grouped) {
    const voices = await room.fanOut(key, seats, { ...phase, shape: contribution, turns: agenda.turns });
    return voices.map((seat) => {
      const { contribution: text, stance, because: position, findings } = seat.answer;
      return { seat, text, findings, stands: [{ seat: seat.name, stance, position }] };
    });
  }
  const voices = await room.fanOut(key, seats, {
    ...phase,
    shape: groupContribution,
    turns: agenda.turns,
    check({ sections }, { name }) {
      const own = agenda.lenses.filter(({ group }) => groupName(group) === name);
      const missing = own.find((lens) => !sections.some((section) => slug(section.lens) === slug(lens.name)));
      return missing
        ? `there was no section for ${missing.name}`
        : sections.length > own.length && "there were more sections than lenses";
    },
  });
  return voices.map((seat) => ({
    seat,
    text: seat.answer.sections.map(({ contribution }) => contribution).join("\n\n"),
    findings: seat.answer.findings,
    stands: seat.answer.sections.map(({ lens, stance, because }) => ({ seat: lens, stance, position: because })),
  }));
}
