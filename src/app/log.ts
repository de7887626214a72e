import type { Probot } from "probot";
import { messageOf } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { statusOf } from "../github/client.ts";

export type Log = Probot["log"];

/**
 * What a log may say of an error. The error itself carries the request and its body, and
 * a message can quote what it could not parse, so only its start is kept, less any quotation.
 */
export function described(error: unknown): { error: string; status?: number | undefined } {
  const [line = ""] = masked(messageOf(error)).split("\n");
  return { error: clip(line.replace(/["`].*/, "…"), 200), status: statusOf(error ?? {}) };
}
