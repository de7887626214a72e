import { setTimeout as sleep } from "node:timers/promises";
import type { Probot } from "probot";
import type { Context } from "./context.ts";
import { described } from "./log.ts";

const KEPT_MS = 3 * 86_400_000;
const LOOK_EVERY_MS = 10 * 60_000;
const GAP_MS = 1000;
/** The events that can ask for a run. */
const WANTED =
  /^((issue|pull_request_review)_comment created|(issues|pull_request) (labeled|synchronize|ready_for_review|reopened))$/;

/** The deliveries since some time of which no attempt succeeded, oldest first. */
async function missedSince(probot: Probot, since: number): Promise<number[]> {
  const octokit = await probot.auth();
  const recent = ({ delivered_at }: { delivered_at: string }): boolean => Date.parse(delivered_at) >= since;
  const attempts = await octokit.paginate("GET /app/hook/deliveries", { per_page: 100 }, ({ data }, done) => {
    if (!data.every(recent)) done();
    return data.filter((each) => recent(each) && WANTED.test(`${each.event} ${each.action}`));
  });
  const missed = new Map(attempts.toReversed().map(({ guid, id }) => [guid, id]));
  for (const { guid, status_code } of attempts) if (status_code >= 200 && status_code < 300) missed.delete(guid);
  return [...missed.values()];
}

/** GitHub never resends by itself. Asks it to, at the start and then now and then, until the process stops. */
export async function keepRedelivering(probot: Probot, { log, settings, stopping }: Context): Promise<void> {
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal: stopping }).catch(() => {});
  for (let since = Date.now() - KEPT_MS; !stopping.aborted; await pause(LOOK_EVERY_MS)) {
    const lookedAt = Date.now();
    let failures = 0;
    const warn = (error: unknown): undefined => {
      failures++;
      log.warn(described(error), "Missed deliveries could not be asked for");
    };
    for (const delivery_id of (await missedSince(probot, since).catch(warn)) ?? []) {
      if (stopping.aborted) return;
      const { apps } = (await probot.auth()).rest;
      await apps.redeliverWebhookDelivery({ delivery_id }).then(() => log.info({ delivery_id }, "Asked again"), warn);
      await pause(GAP_MS * settings.COUNCIL_TIME_SCALE);
    }
    // The looks overlap, since GitHub lists a delivery a little late.
    if (failures === 0) since = lookedAt - LOOK_EVERY_MS;
  }
}
