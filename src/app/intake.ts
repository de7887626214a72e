import { setTimeout as sleep } from "node:timers/promises";
import { createAccessCheck } from "../github/access.ts";
import { writeOnce } from "../github/client.ts";
import { type Payload, parseEvent } from "../pipeline/1-parse-event.ts";
import { acknowledge } from "../pipeline/handle-request.ts";
import type { Context } from "./context.ts";
import { described } from "./log.ts";
import { type Job, jobFor } from "./queue.ts";

/** Deliveries this close together share a commit. */
const GATHER_MS = 5;
/** A job that starts within this time reacts by itself. */
const START_MS = 500;
const MAX_GIVE_WAY_MS = 500;

export type Delivery = { id: string; event: string; payload: Payload & { installation?: { id: number } } };
type Waiting = { job: Job; settle(isNew: Promise<boolean>): void };

/** Turns deliveries into stored jobs. */
export class Intake {
  #context: Context;
  #waiting: Waiting[] = [];
  #storing: Promise<void> | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Resolves once the job, if there is one, is on disk. */
  async receive({ id, event, payload }: Delivery): Promise<"ignored" | "queued" | "repeated"> {
    const request = parseEvent(event, payload);
    if (!request || !payload.installation) return "ignored";
    const job = jobFor(request, payload.installation.id, id);
    const isNew = await new Promise<boolean>((settle) => {
      this.#waiting.push({ job, settle });
      this.#storing ??= this.#storeAll();
    });
    if (!isNew) return "repeated";
    const log = this.#context.log.child({ run: request.id });
    log.info({ delivery: id }, "Queued");
    this.#reactIfWaiting(job).catch((error) => log.warn(described(error), "The command got no reaction"));
    return "queued";
  }

  /** Resolves when a burst of deliveries is over, or has gone on for long. GitHub will not wait, and a run can. */
  async lull(): Promise<void> {
    if (this.#storing) await Promise.race([this.#storing, sleep(MAX_GIVE_WAY_MS)]);
  }

  async #storeAll(): Promise<void> {
    for (await sleep(GATHER_MS); this.#waiting.length > 0; await sleep(GATHER_MS)) {
      // Jobs of one commit have no order, so a thread's second job waits for the next.
      const batch = new Map<string, Waiting>();
      const later: Waiting[] = [];
      for (const each of this.#waiting) {
        if (batch.has(each.job.thread)) later.push(each);
        else batch.set(each.job.thread, each);
      }
      this.#waiting = later;
      const stored = this.#context.queue.store([...batch.values()].map(({ job }) => job));
      for (const { job, settle } of batch.values()) settle(stored.then((ids) => ids.includes(job.id)));
      await Promise.allSettled([stored]);
    }
    this.#storing = undefined;
  }

  async #reactIfWaiting(job: Job): Promise<void> {
    const { queue, installations, stopping } = this.#context;
    const { request, installation } = job;
    if (request.kind !== "command" || job.lane !== "runs") return;
    await sleep(START_MS);
    await this.lull();
    if (stopping.aborted || !(await queue.isUnclaimed(job))) return;
    const github = installations.connect(installation, request.repository, stopping);
    if (!(await createAccessCheck(github)(request.by, "write"))) return;
    await writeOnce(
      github,
      () => acknowledge(request, github),
      async () => undefined,
    ); // Reacting twice is harmless.
    await queue.markAcknowledged(job);
  }
}
