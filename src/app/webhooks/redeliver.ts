import { setTimeout as sleep } from "node:timers/promises";
import type { ProbotOctokit } from "probot";
import type { AppContext } from "../context.ts";
import { errorFields } from "../log.ts";
import { WEBHOOK_NAMES } from "./events.ts";

const KEPT_MS = 3 * 86_400_000;
const LOOK_EVERY_MS = 10 * 60_000;
const GAP_MS = 1000;
const WANTED = new Set<string>(WEBHOOK_NAMES);

const pause = (ms: number, signal: AbortSignal): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});

/** The deliveries since some time of which no attempt succeeded, oldest first. */
async function listMissed(app: ProbotOctokit, since: number): Promise<number[]> {
  const attempts = await app.paginate("GET /app/hook/deliveries", { per_page: 100 }, ({ data }, done) => {
    const recent = data.filter(({ delivered_at }) => Date.parse(delivered_at) >= since);
    if (recent.length < data.length) done();
    return recent.filter(({ event, action }) => WANTED.has(`${event}.${action}`));
  });
  const missed = new Map(attempts.toReversed().map(({ guid, id }) => [guid, id]));
  for (const { guid, status_code } of attempts) {
    if (status_code >= 200 && status_code < 300) missed.delete(guid);
  }
  return [...missed.values()];
}

/** Gives whether every missed delivery was asked for. */
async function askForMissed(app: ProbotOctokit, since: number, context: AppContext): Promise<boolean> {
  const { log, settings, stopping } = context;
  let askedForAll = true;
  function warn(error: unknown): undefined {
    askedForAll = false;
    log.warn(errorFields(error), "Missed deliveries could not be asked for");
  }
  const missed = await listMissed(app, since).catch(warn);
  for (const delivery_id of missed ?? []) {
    if (stopping.aborted) return false;
    const asked = await app.rest.apps.redeliverWebhookDelivery({ delivery_id }).catch(warn);
    if (asked) log.info({ delivery_id }, "Asked again");
    await pause(GAP_MS * settings.COUNCIL_TIME_SCALE, stopping);
  }
  return askedForAll;
}

/** GitHub never resends by itself. Asks it to, at the start and then now and then, until the App stops. */
export async function keepRedelivering(app: ProbotOctokit, context: AppContext): Promise<void> {
  let since = Date.now() - KEPT_MS;
  // The server is about to listen.
  await pause(GAP_MS, context.stopping);
  while (!context.stopping.aborted) {
    const lookedAt = Date.now();
    const askedForAll = await askForMissed(app, since, context);
    // The looks overlap, since GitHub lists a delivery a little late.
    if (askedForAll) since = lookedAt - LOOK_EVERY_MS;
    await pause(LOOK_EVERY_MS, context.stopping);
  }
}
