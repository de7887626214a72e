import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "../jobs/queue.ts";
import type { QueueEntry } from "../jobs/queue-entry.ts";

/** Deliveries this close together share a commit. */
const GATHER_MS = 5;

type Waiting = { entry: QueueEntry; settle(isNew: Promise<boolean>): void };

/** Jobs of one commit have no order, so a conversation's second job waits for the next commit. */
function splitBatch(waiting: Waiting[]): { batch: Waiting[]; later: Waiting[] } {
  const firsts = new Map<string, Waiting>();
  const later: Waiting[] = [];
  for (const each of waiting) {
    if (firsts.has(each.entry.orderKey)) later.push(each);
    else firsts.set(each.entry.orderKey, each);
  }
  return { batch: [...firsts.values()], later };
}

/** Stores a burst of deliveries in few commits, since each commit waits for the disk. */
export class Batches {
  /** Settles when nothing is left to store. It is unset between bursts. */
  burst: Promise<void> | undefined;
  #queue: Queue;
  #waiting: Waiting[] = [];

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** Resolves once the entry is on disk, with whether it is new. */
  store(entry: QueueEntry): Promise<boolean> {
    return new Promise((settle) => {
      this.#waiting.push({ entry, settle });
      this.burst ??= this.#storeAll();
    });
  }

  async #storeAll(): Promise<void> {
    await sleep(GATHER_MS);
    while (this.#waiting.length > 0) {
      const { batch, later } = splitBatch(this.#waiting);
      this.#waiting = later;
      const newIds = this.#queue.store(batch.map(({ entry }) => entry));
      for (const { entry, settle } of batch) settle(newIds.then((ids) => ids.includes(entry.jobId)));
      await Promise.allSettled([newIds]);
      await sleep(GATHER_MS);
    }
    this.burst = undefined;
  }
}
