import { OPERATIONAL, SECONDARY, SENSITIVE } from "../../packet/file-filters.ts";
import type { Packet } from "../../packet/packet.ts";

const DANGEROUS =
  /\b(eval|exec|execSync|spawn|innerHTML|redirect|encodeUrl|escapeHtml|__proto__|subprocess|pickle|Authorization|cookie|cors|csrf)\b|\bSELECT\b.{1,200}\bFROM\b/i;
const RUNTIME = /\b(retry|retries|timeout|setTimeout|setInterval|queue|socket|stream|listener|pool|cache|signal)\b/i;
const INTERFACE = /\.(tsx|jsx|vue|svelte|css|html|d\.ts)$|(^|\/)(cli|ui|api)\//;
const MANY_FILES = 12;

/** The third seat of a code review, from the paths and the changed lines. */
export function bestFit({ files }: Packet): { id: string; why: string } {
  const main = files.filter(({ path }) => !SECONDARY.test(path));
  const named = (pattern: RegExp): boolean => main.some(({ path }) => pattern.test(path));
  const touched = (pattern: RegExp): boolean =>
    main.some(({ hunks }) => hunks.some(({ lines }) => lines.some((line) => line[0] !== " " && pattern.test(line))));
  if (named(SENSITIVE) || touched(DANGEROUS))
    return { id: "security-hawk", why: "code that handles auth or outside input" };
  if (named(OPERATIONAL) || touched(RUNTIME)) return { id: "operator", why: "code that can fail in production" };
  if (main.length >= MANY_FILES) return { id: "architect", why: "a change across many files" };
  if (named(INTERFACE) || main.length === 0) return { id: "user-advocate", why: "what users see" };
  return { id: "pragmatist", why: "a contained change" };
}
