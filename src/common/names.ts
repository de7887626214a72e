import { closest, distance } from "fastest-levenshtein";

/** One spelling for `Security Hawk`, `security_hawk` and `security-hawk.` */
export const slug = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");

export const nearest = (typed: string, names: readonly string[]): string => closest(slug(typed).slice(0, 60), names);

/** The name that `typed` is most likely a slip for, if it is close to one. */
export function nearMiss(typed: string, names: readonly string[]): string | undefined {
  const name = nearest(typed, names);
  const swapped = [...typed].sort().join("") === [...name].sort().join("");
  return swapped || distance(typed, name) <= (name.length > 5 ? 2 : 1) ? name : undefined;
}
