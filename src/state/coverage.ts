import type { Packet } from "../packet/packet.ts";
import type { Coverage, Minutes, Unread } from "../report/report.ts";

/** A part is read when most of the seats answered, in every round that had it before them. */
function whyUnread(part: number, readings: Minutes["readings"]): string | undefined {
  const rounds = readings.filter((reading) => reading.part === part);
  if (rounds.length === 0) return "beyond the budget";
  return rounds.every(({ asked, heard }) => heard * 2 > asked) ? undefined : "too few seats answered";
}

/** What a run read, by the minutes alone. No mode has a say in it. */
export function coverageOf(packet: Packet, { readings }: Minutes): Coverage {
  const unread = new Map<string, Unread>();
  for (const [index, { paths }] of packet.parts.entries()) {
    const why = whyUnread(index, readings);
    if (why) for (const path of paths) unread.set(path, { path, why });
  }
  for (const file of packet.unread) unread.set(file.path, file);

  const shown = new Set(packet.parts.flatMap(({ paths }) => paths));
  return {
    commit: packet.commit,
    since: packet.since,
    read: [...shown].filter((path) => !unread.has(path)).length,
    unread: [...unread.values()],
    leftOut: packet.exempt.map(({ path, why }) => ({ path, why })),
    masked: packet.masked,
    changedSettings: packet.changedSettings,
  };
}
