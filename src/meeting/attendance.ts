import { groupBy } from "../common/lists.ts";
import { familyOf } from "../model/family.ts";
import type { Minutes } from "../report/report.ts";
import { modelOf } from "./request.ts";
import type { Seat, Setup } from "./types.ts";

/** One seat's part in one round. It is filed when the seat is asked, so that the minutes keep seat order. */
export type Attendance = { seat: Seat; heard: boolean; said: Minutes["said"]; gaps: Minutes["gaps"] };

export const attendanceOf = (seat: Seat): Attendance => ({ seat, heard: false, said: [], gaps: [] });

export function seatsIn(attendances: Attendance[], setup: Setup): Minutes["seats"] {
  const bySeat = groupBy(attendances, ({ seat }) => seat.name);
  return [...bySeat].map(([name, rounds]) => {
    const { seat } = rounds[0] as Attendance;
    const { id } = modelOf(setup, seat);
    return { name, model: id, family: familyOf(id), votes: !seat.presides, heard: rounds.some(({ heard }) => heard) };
  });
}
