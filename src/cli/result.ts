import { Failure } from "../common/failure.ts";
import { SEVERITIES, type Severity } from "../findings/finding.ts";
import type { PublicReport } from "../report/json-schema.ts";
import { sarif } from "../report/sarif.ts";
import type { Options } from "./options.ts";
import { log, printJson } from "./output.ts";
import { VERSION } from "./version.ts";

export type Format = NonNullable<Options["format"]>;

export function formatOf({ format, json }: Options): Format {
  if (json && format && format !== "json") throw new Failure(`--json contradicts --format ${format}.`, "Give one.");
  return json ? "json" : (format ?? "text");
}

export function printData(result: PublicReport, format: Exclude<Format, "text">): void {
  printJson(format === "json" ? result : sarif(result, VERSION));
}

type Exit = { code: number; why?: string };

const isAtLeast = (severity: Severity, least: Severity): boolean =>
  SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);

/** A finding outranks a gap in the review: either stops a hook, and the finding is what to fix first. */
function exitFor(result: PublicReport, failOn: Severity | undefined): Exit {
  const { findings, failure, unreviewed } = result;
  const isFound = failOn && findings.some(({ severity, folded }) => !folded && isAtLeast(severity, failOn));
  if (isFound) return { code: 2, why: `There is an open ${failOn}${failOn === "blocker" ? "" : " or worse"}.` };
  if (failure) return { code: 1, why: failure.cause };
  if (failOn && unreviewed) return { code: 1, why: `Not reviewed: ${unreviewed}.` };
  return { code: 0 };
}

/** Gives the exit code, and says why on standard error, as the result may have gone to a file. */
export function exitCodeFor(result: PublicReport, options: Options): number {
  const { code, why } = exitFor(result, options["fail-on"]);
  if (why) log(`council: ${why}`);
  return code;
}
