import { splitLines } from "../../common/text.ts";

/**
 * Both vendors' SDKs add the headers in a variable of theirs to every request. Those may hold a key, and are meant
 * for the vendor's own endpoint, so any other client unsets them with this.
 */
export function withoutHeaders(variable = ""): Record<string, null> {
  const lines = splitLines(variable).filter((line) => line.includes(":"));
  return Object.fromEntries(lines.map((line) => [line.slice(0, line.indexOf(":")).trim(), null]));
}
