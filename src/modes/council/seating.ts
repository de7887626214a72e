import { unique } from "../../common/lists.ts";
import { slug } from "../../common/names.ts";
import { paragraphs } from "../../common/tagged.ts";
import type { Seat } from "../../meeting/types.ts";
import { personaSeat } from "../../rounds/persona-seat.ts";
import type { Effort, Input } from "../mode.ts";
import { bestFit } from "./best-fit.ts";
import { type Classified, FIT, ROWS } from "./classify.ts";

export type Seating = { seats: Seat[]; contrarian: string; why: string; options: string[]; effort: Effort };

/** The personas' ids, the one that would best sit deep, and why these. */
type Lineup = { ids: string[]; deep: string; why: string };

function lineupFor({ source: { packet }, flags, settings }: Input, classified: Classified | undefined): Lineup {
  const row = ROWS[classified?.kind ?? (packet.isChange ? "review" : "new")];
  if (flags.seats) return { ids: flags.seats, deep: row.deep, why: "seated as asked" };
  if (settings.seats && packet.isChange) return { ids: settings.seats, deep: row.deep, why: "seated as configured" };

  const byCode = packet.isChange ? bestFit(packet) : undefined;
  const isFree = (id: string): boolean => Object.hasOwn(settings.personas, id) && !row.seats.includes(id);
  const fit = [slug(classified?.best_fit ?? ""), byCode?.id ?? ""].find(isFree) ?? "architect";
  return {
    ids: row.seats.map((id) => (id === FIT ? fit : id)),
    deep: row === ROWS.review && fit === "security-hawk" ? fit : row.deep,
    why: `seated for ${byCode && !classified ? byCode.why : row.when}`,
  };
}

function deepSeats({ ids, deep }: Lineup, effort: Effort, { flags, source }: Input): string[] {
  if (effort === "thorough") return ids;
  if (flags.deep) return [flags.deep];
  if (effort === "quick") return [];
  if (ids.includes(deep)) return [deep];
  // The finding is done by the strong model, so a change always gets it.
  return source.packet.isChange ? ids.slice(0, 1) : [];
}

function optionsIn(classified: Classified | undefined): string[] {
  const options = unique(classified?.options.map((option) => option.trim()).filter(Boolean) ?? []);
  return options.length > 1 ? options : [];
}

export function chooseSeats(input: Input, classified: Classified | undefined): Seating {
  const { flags, settings, source } = input;
  const effort = flags.effort ?? (source.packet.isChange ? settings.effort : "standard");
  const lineup = lineupFor(input, classified);
  // `--deep` may name a persona that would not have sat. It takes the last seat.
  const ids = flags.deep && !lineup.ids.includes(flags.deep) ? lineup.ids.with(-1, flags.deep) : lineup.ids;
  const deep = deepSeats({ ...lineup, ids }, effort, input);
  const hypotheses = classified?.kind === "debugging" ? classified.hypotheses : [];

  const seats = ids.map((id, index): Seat => {
    const seat = personaSeat(settings.personas[id] ?? { name: id, brief: "" }, deep.includes(id) ? "deep" : "fast");
    const hypothesis = hypotheses[index];
    const task = hypothesis && `Test this hypothesis first, and say so if it fails: ${hypothesis}`;
    return { ...seat, role: paragraphs(seat.role, task) };
  });
  const doubter = ["skeptic", "pragmatist"].find((id) => ids.includes(id));
  const contrarian = seats.at(doubter ? ids.indexOf(doubter) : -1)?.name ?? "";
  return { seats, contrarian, why: lineup.why, options: optionsIn(classified), effort };
}
