import { explain } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { sourceStackOf } from "../common/source-maps.ts";
import { inertLog } from "../report/inert.ts";
import { refusalIn } from "./github-refusal.ts";
import { forTerminal } from "./terminal.ts";

// All that the command prints may quote others, and may land in a CI log, which a runner reads for commands.

/** Controls that JSON leaves as they are, and the bracket that would make `##[` a command to a runner. */
const UNSAFE_IN_JSON = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]|(?<=##)\[/g;

const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2).replace(UNSAFE_IN_JSON, escaped));
}

export function printMarkdown(markdown: string): void {
  process.stdout.write(forTerminal(markdown));
}

export function printText(text: string): void {
  console.log(inertLog(masked(text)));
}

/** Standard error takes all that is not the result. */
export function log(text: string): void {
  console.error(inertLog(masked(text)));
}

export function logStack(error: unknown): void {
  const stack = sourceStackOf(error);
  if (stack) log(stack);
}

export function logFailure(thrown: unknown): void {
  const error = refusalIn(thrown) ?? thrown;
  const { cause, fix } = explain(error);
  log(`council: ${cause} ${fix}`.trim());
  logStack(error);
}
