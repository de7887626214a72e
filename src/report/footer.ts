import { groupBy, unique } from "../common/lists.ts";
import { count, dollars } from "../common/text.ts";
import { joined, type Line, md } from "./blocks.ts";
import type { Minutes, Report } from "./report.ts";

const MAX_NAMED_SEATS = 13;

type Seats = Minutes["seats"];

/** "2 of 3 voices" */
export function voicesHeard({ seats }: Minutes): string {
  const voters = seats.filter(({ votes }) => votes);
  return voters.length ? `${voters.filter(({ heard }) => heard).length} of ${count(voters.length, "voice")}` : "";
}

/** How far the voices are from being one model that agrees with itself. */
function independence(seats: Seats): string {
  const voices = seats.filter(({ votes, heard }) => votes && heard);
  if (voices.length < 2) return "";
  const roles = `${voices.length} roles`;
  const families = unique(voices.flatMap(({ family }) => family ?? []));
  const allKnown = voices.every(({ family }) => family);
  const isOneModel = unique(voices.map(({ model }) => model)).length === 1;
  if (isOneModel || (allKnown && families.length === 1))
    return `One model family in ${roles}, not an independent panel.`;
  if (families.length < 2) return `${roles}, on models that may be of one family.`;
  if (families.length === voices.length) return `Each voice is from another model family (${families.join(", ")}).`;
  return `${allKnown ? "" : "At least "}${families.length} model families in ${roles}, so only partly independent.`;
}

function named(seats: Seats, withModels: boolean): string {
  const groups = [...groupBy(seats, ({ model }) => (withModels ? model : ""))].map(([model, group]) => {
    const names = group.length > MAX_NAMED_SEATS ? [count(group.length, "seat")] : group.map(({ name }) => name);
    return model ? `${names.join(", ")} (${model})` : names.join(", ");
  });
  return groups.join(", ");
}

/** Who sat, on which models, and at what cost. `credit` replaces the models, the time and the cost. */
export function footer({ minutes, outcome, seconds }: Report, credit: string | undefined): Line {
  const voters = minutes.seats.filter(({ votes }) => votes);
  const presiders = minutes.seats.filter(({ votes }) => !votes);
  const pieces = [
    named(voters, !credit),
    outcome?.method ?? "",
    voicesHeard(minutes),
    named(presiders, !credit),
    credit ?? `${Math.max(1, Math.round(seconds))} s · ${dollars(minutes.cents)}`,
    independence(minutes.seats),
  ];
  return md`<sub>${joined(pieces.filter(Boolean), " · ")}</sub>`;
}
