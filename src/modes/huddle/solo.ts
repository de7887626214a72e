import type { Seat } from "../../meeting/types.ts";
import type { ChangeRead } from "../../rounds/read-in-parts.ts";
import type { Agenda } from "./agenda.ts";
import { hatTask } from "./answers.ts";
import type { Course } from "./course.ts";
import { hatName } from "./hats.ts";
import { hear } from "./members.ts";

const ROUND = "The hats";

/** The hats all at once, none seeing the others. Each counts as reading a change, so each may report its defects. */
export async function meetAtOnce({ room }: ChangeRead, seats: Seat[], agenda: Agenda): Promise<Course> {
  const tasks = new Map(agenda.hats.map((hat) => [hatName(hat), hatTask(hat, agenda, agenda.isChange)]));
  const heard = await hear(room, "hats", seats, agenda, { round: ROUND, prompt: ({ name }) => tasks.get(name) ?? "" });
  return { phases: [{ round: ROUND, heard, letters: [], summary: "" }], changes: [] };
}
