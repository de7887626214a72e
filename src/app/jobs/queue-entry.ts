import { createHash } from "node:crypto";
import { type Request, waitsItsTurn } from "../../pipeline/1-parse-event.ts";

/**
 * `help` and `cancel` have the lane `words`, so that they wait neither for their conversation nor for a free worker.
 * The names are stored.
 */
export const LANES = ["runs", "words"] as const;
export type Lane = (typeof LANES)[number];

/** A request on its way into the queue. */
export type QueueEntry = {
  /** The same for every delivery of one event. */
  jobId: string;
  lane: Lane;
  installation: number;
  /** Entries with one key run one at a time, in order. */
  orderKey: string;
  request: Request;
};

function uuidFrom(text: string): string {
  const hex = createHash("sha256").update(text).digest("hex");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

export function queueEntryFor(request: Request, installation: number, deliveryId: string): QueueEntry {
  // A label that is removed and added again is the same request, and is meant again. So is a head that comes back.
  const identity = request.kind === "command" ? request.id : `${request.id} ${deliveryId}`;
  const jobId = uuidFrom(`${request.repository} ${identity}`);
  return waitsItsTurn(request)
    ? { jobId, lane: "runs", installation, orderKey: `${request.repository}#${request.number}`, request }
    : { jobId, lane: "words", installation, orderKey: jobId, request };
}
