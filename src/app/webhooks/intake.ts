import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../common/failure.ts";
import { createAccessCheck } from "../../github/access.ts";
import { writeOnce } from "../../github/client.ts";
import { type Payload, parseEvent } from "../../pipeline/1-parse-event.ts";
import { acknowledge } from "../../pipeline/handle-request.ts";
import type { AppContext } from "../context.ts";
import { type QueueEntry, queueEntryFor } from "../jobs/queue-entry.ts";
import { errorFields } from "../log.ts";
import { Batches } from "./batches.ts";

/** A job that starts within this time reacts by itself. */
const START_MS = 500;
const MAX_BURST_WAIT_MS = 500;
/** A waiting delivery takes turns of the event loop to be accepted and read, and PGlite's queries give it none. */
const QUIET_TURNS = 4;

type Delivery = { id: string; name: string; payload: object };
type Outcome = "ignored" | "queued" | "repeated";

/** Probot sets `event` on a handler's error and logs it, payload and all, unless the property is hidden. */
const notStored = (): Failure =>
  Object.defineProperty(new Failure("The delivery could not be stored."), "event", { writable: true });

/** Turns deliveries into stored jobs. */
export class Intake {
  #context: AppContext;
  #batches: Batches;
  /** By payload, since Probot passes on nothing that a handler returns. */
  #outcomes = new WeakMap<object, Outcome>();

  constructor(context: AppContext) {
    this.#context = context;
    this.#batches = new Batches(context.queue);
  }

  /** The webhook handler. It resolves once the job, if there is one, is on disk. */
  async handle(delivery: Delivery): Promise<void> {
    try {
      this.#outcomes.set(delivery.payload, await this.#store(delivery));
    } catch (error) {
      this.#context.log.error({ ...errorFields(error), delivery: delivery.id }, "A delivery could not be stored");
      throw notStored();
    }
  }

  outcomeOf(payload: object): Outcome {
    return this.#outcomes.get(payload) ?? "ignored";
  }

  /** Resolves when a burst of deliveries is over, or has gone on for long. GitHub will not wait, and a run can. */
  async awaitEndOfBurst(): Promise<void> {
    const deadline = Date.now() + MAX_BURST_WAIT_MS;
    let quietTurns = 0;
    while (quietTurns < QUIET_TURNS && Date.now() < deadline) {
      const { burst } = this.#batches;
      quietTurns = burst ? 0 : quietTurns + 1;
      await (burst ? Promise.race([burst, sleep(MAX_BURST_WAIT_MS)]) : nextTurn());
    }
  }

  async #store({ id, name, payload }: Delivery): Promise<Outcome> {
    const { installation } = payload as { installation?: { id: number } };
    const request = parseEvent(name, payload as Payload);
    if (!request || !installation) return "ignored";
    this.#context.stopping.throwIfAborted();
    const entry = queueEntryFor(request, installation.id, id);
    const isNew = await this.#batches.store(entry);
    if (!isNew) return "repeated";
    const log = this.#context.log.child({ run: request.id });
    log.info({ delivery: id }, "Queued");
    this.#reactIfWaiting(entry).catch((error) => log.warn(errorFields(error), "The command got no reaction"));
    return "queued";
  }

  async #reactIfWaiting({ jobId, lane, request, installation }: QueueEntry): Promise<void> {
    const { queue, installations, stopping } = this.#context;
    if (request.kind !== "command" || lane !== "runs") return;
    await sleep(START_MS);
    await this.awaitEndOfBurst();
    if (stopping.aborted || (await queue.hasStarted(jobId))) return;

    const github = installations.connect(installation, request.repository, stopping);
    const hasAccess = createAccessCheck(github);
    if (!(await hasAccess(request.by, "write"))) return;
    // Reacting twice is harmless, so an earlier reaction is not looked for.
    const findNone = async (): Promise<undefined> => undefined;
    await writeOnce(github, () => acknowledge(request, github), findNone);
    await queue.markAcknowledged(jobId);
  }
}
