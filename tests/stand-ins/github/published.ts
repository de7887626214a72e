import { readFileSync } from "node:fs";

/** Reads JSON that GitHub publishes. The files are large, so callers keep only what they need. */
export const readPublished = (path: string) =>
  JSON.parse(readFileSync(new URL(`../../../node_modules/@octokit/${path}`, import.meta.url), "utf8"));

export function lazy<T>(make: () => T) {
  let value: T;
  return () => (value ??= make());
}
