import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "./database.ts";
import type { Settings } from "./settings.ts";

/** A little over each window, as GitHub counts a request when it arrives. */
const MINUTE_SECONDS = 62;
const HOUR_SECONDS = 3610;

/**
 * Waits until an installation may create something: not at all while it is under both of GitHub's limits.
 * The times of its latest writes, newest first, are in the database, so the limits hold across workers and restarts.
 */
export async function awaitWrite(
  sql: Sql,
  installation: number,
  settings: Settings,
  signal?: AbortSignal,
): Promise<void> {
  const { COUNCIL_WRITES_PER_MINUTE, COUNCIL_WRITES_PER_HOUR, COUNCIL_TIME_SCALE: scale } = settings;
  const [booked] = await sql<{ seconds: number }>(
    `insert into council.writes as w values ($1, array[now()])
     on conflict (installation) do update set latest = greatest(
       now(),
       w.latest[1],
       w.latest[$2::int] + make_interval(secs => $3),
       w.latest[$4::int] + make_interval(secs => $5)
     ) || w.latest[1:greatest($2::int, $4::int) - 1]
     returning extract(epoch from latest[1] - clock_timestamp())::float8 as seconds`,
    [installation, COUNCIL_WRITES_PER_MINUTE, MINUTE_SECONDS * scale, COUNCIL_WRITES_PER_HOUR, HOUR_SECONDS * scale],
  );
  if (booked && booked.seconds > 0) await sleep(booked.seconds * 1000, undefined, { signal });
}
