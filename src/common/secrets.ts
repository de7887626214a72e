import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { unique } from "./lists.ts";
import { mapStrings, splitLines } from "./text.ts";

export const MASK = "[masked secret]";

/** Secretlint knows vendors' formats. These add plain passwords, and keys that it sees only a piece of. */
const PATTERNS = [
  /(?:password|passwd|secret|token|api[_-]?key)["']?\s{0,3}[:=]\s{0,3}["']((?=[^"'\s]{0,200}\d)(?=[^"'\s]{0,200}[a-z])[^"'\s${}<>]{8,200})["']/gi,
  /^(?:export )?[A-Z_]{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY)=([^"'\s$<>(){}]{8,})$/gm,
  /_authToken=([^\s$"']{8,})/g,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16})\b/g,
  /PRIVATE KEY-----((?:\s|\\n)+(?:[A-Za-z0-9+/=]{20,}(?:\s|\\n)*)+)/g,
];

type Reported = { message: Record<string, unknown> };

/**
 * Calls the rules without @secretlint/core, whose profiler keeps every call in memory and whose
 * comment filter would let a diff switch detection off. The secret comes from the message's data,
 * because some rules report a range that misses it.
 */
function findSecrets(content: string): string[] {
  const found = PATTERNS.flatMap((pattern) => [...content.matchAll(pattern)].map((match) => match[1] ?? ""));
  const context = {
    createTranslator: () => (_id: string, data: object) => data,
    report: ({ message }: Reported) => {
      for (const [name, value] of Object.entries(message)) if (name !== "typeName") found.push(String(value));
    },
  };
  for (const rule of rules) {
    if (rule.meta.id.endsWith("filter-comments")) continue;
    rule.create(context as never, {}).file?.({ content, filePath: "text", ext: "" } as never);
  }
  // Line by line, so that line numbers hold and a key is masked inside a diff too.
  const lines = found.flatMap(splitLines).map((line) => line.trim());
  return unique(lines).filter((line) => line.length >= 8 && !/^-----[A-Z ]+-----$/.test(line));
}

/** Masks secrets in every string of some plain data. `context` is more text in which to look for them. */
export function masked<T>(value: T, context = ""): T {
  const texts = [context];
  mapStrings(value, (text) => String(texts.push(text)));
  const secrets = findSecrets(texts.join("\n")).sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return value;
  const pattern = new RegExp(secrets.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return mapStrings(value, (text) => text.replace(pattern, MASK));
}

/** A text with its secrets masked. It has as many lines as before, and `lines` numbers the masked ones from 1. */
export type MaskedText = { text: string; lines: number[] };

/** Masks versions or pieces of one file alike, such as the whole file and the two sides of its diff. */
export function maskVersions(_path: string, texts: string[]): MaskedText[] {
  return masked(texts).map((text, version) => {
    const before = splitLines(texts[version] ?? "");
    return { text, lines: splitLines(text).flatMap((line, index) => (line === before[index] ? [] : index + 1)) };
  });
}

export const maskFile = (path: string, text: string): MaskedText => maskVersions(path, [text])[0] as MaskedText;
