import type { Probot } from "probot";
import { messageOf, stackOf } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { statusOf } from "../github/client.ts";

export type Log = Probot["log"];

type ErrorFields = { error: string; status: number | undefined; stack: string | undefined };

/**
 * What a log may say of an error. The error itself carries the request and its body, and
 * a message can quote what it could not parse, so only its start is kept, less any quotation.
 */
export function errorFields(error: unknown): ErrorFields {
  const [firstLine = ""] = masked(messageOf(error)).split("\n");
  const status = statusOf(error ?? {});
  return {
    error: clip(firstLine.replace(/["`].*/, "…"), 200),
    status,
    // GitHub's refusals are no fault in our code.
    stack: status ? undefined : stackOf(error),
  };
}
