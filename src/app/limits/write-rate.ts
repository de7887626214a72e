import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "../db/database.ts";
import type { AppSettings } from "../settings.ts";

/** A little over each window, as GitHub counts a request when it arrives. */
const MINUTE_SECONDS = 62;
const HOUR_SECONDS = 3610;

/**
 * `latest` has the times of an installation's writes, newest first, so with a limit of N a window is free again
 * one window after `latest[N]`. It is one statement, so that two workers cannot book the same place.
 */
const BOOK_A_TIME = `
  insert into council.writes as writes values ($1, array[now()])
  on conflict (installation) do update set latest = array_prepend(
    greatest(
      now(),
      writes.latest[1],                                    -- after the write before it
      writes.latest[$2::int] + make_interval(secs => $3),  -- when the minute has room
      writes.latest[$4::int] + make_interval(secs => $5)   -- when the hour has room
    ),
    writes.latest[1:greatest($2::int, $4::int) - 1]        -- only as many as the limits look back
  )
  returning extract(epoch from latest[1] - clock_timestamp())::float8 as seconds`;

/** Waits until an installation may create something: not at all while it is under both of GitHub's limits. */
export async function awaitTurnToWrite(
  sql: Sql,
  installation: number,
  settings: AppSettings,
  signal?: AbortSignal,
): Promise<void> {
  const minute = [settings.COUNCIL_WRITES_PER_MINUTE, MINUTE_SECONDS * settings.COUNCIL_TIME_SCALE];
  const hour = [settings.COUNCIL_WRITES_PER_HOUR, HOUR_SECONDS * settings.COUNCIL_TIME_SCALE];
  const [booked] = await sql<{ seconds: number }>(BOOK_A_TIME, [installation, ...minute, ...hour]);
  if (booked && booked.seconds > 0) await sleep(booked.seconds * 1000, undefined, { signal });
}
