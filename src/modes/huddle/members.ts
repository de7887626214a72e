import { groupBy } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { withoutSeal } from "../../common/tagged.ts";
import type { SeatFinding } from "../../findings/schema.ts";
import type { Ask, Meeting, Seat } from "../../meeting/types.ts";
import type { Stand } from "../../rounds/stances.ts";
import type { Agenda } from "./agenda.ts";
import { contribution, groupContribution } from "./answers.ts";
import { hatName } from "./hats.ts";
import type { Lens } from "./lenses.ts";

/** What one call said in one phase. A sub-group's call has a stand for each of its lenses. */
export type Heard = { seat: Seat; text: string; stands: Stand[]; findings: SeatFinding[] };

const described = ({ name, why }: Lens): string => withoutSeal(why ? `${name} (${why})` : name);
const groupName = (group: number): string => `Sub-group ${group + 1}`;

function roleOf(lens: Lens | undefined): string {
  const looks = lens
    ? ` Your lens: ${described(lens)}. It decides what you look at, so say what only this profession would notice.`
    : "";
  return `You are in a Six Thinking Hats meeting.${looks} The hat decides how you look at it.`;
}

export function membersOf({ mode, lenses, hats, inSubGroups }: Agenda, tier: Seat["tier"]): Seat[] {
  if (mode === "solo") return hats.map((hat) => ({ name: hatName(hat), tier, role: roleOf(lenses[0]) }));
  if (!inSubGroups) return lenses.map((lens) => ({ name: lens.name, tier, role: roleOf(lens) }));
  return [...groupBy(lenses, ({ group }) => group)].map(([group, own]) => ({
    name: groupName(group),
    tier,
    role: `You voice a sub-group of a Six Thinking Hats meeting. Write a separate section for each of these lenses, under its exact name, and let them disagree: ${own.map(described).join("; ")}.`,
  }));
}

function faultInSections(sections: { lens: string }[], seat: Seat, { lenses }: Agenda): string | undefined {
  const own = lenses.filter(({ group }) => groupName(group) === seat.name);
  const missing = own.find(({ name }) => !sections.some(({ lens }) => slug(lens) === slug(name)));
  if (missing) return `there was no section for ${missing.name}`;
  return sections.length > own.length ? "there were more sections than lenses" : undefined;
}

type Terms = Pick<Ask<unknown>, "round" | "prompt" | "continues" | "optional">;

/** One round of contributions, from single members or from sub-groups. */
export async function hear(room: Meeting, key: string, seats: Seat[], agenda: Agenda, terms: Terms): Promise<Heard[]> {
  const ask = { ...terms, turns: agenda.turns, graceMs: agenda.graceMs };
  if (!agenda.inSubGroups) {
    const voices = await room.fanOut(key, seats, { ...ask, shape: contribution });
    return voices.map((seat) => {
      const { contribution: text, stance, because: position, findings } = seat.answer;
      return { seat, text, findings, stands: [{ seat: seat.name, stance, position }] };
    });
  }
  const voices = await room.fanOut(key, seats, {
    ...ask,
    shape: groupContribution,
    check: ({ sections }, seat) => faultInSections(sections, seat, agenda),
  });
  return voices.map((seat) => ({
    seat,
    text: seat.answer.sections.map(({ contribution }) => contribution).join("\n\n"),
    findings: seat.answer.findings,
    stands: seat.answer.sections.map(({ lens, stance, because }) => ({ seat: lens, stance, position: because })),
  }));
}
