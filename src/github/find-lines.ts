import type { FoundLine, Literals } from "../packet/ports.ts";

/** Matches bytes that were read as Latin-1, which spares decoding what holds no match. */
export function finderOf({ anyOf, ignoreCase }: Literals): RegExp {
  const asBytes = (literal: string): string => Buffer.from(literal).toString("hex").replace(/../g, "\\x$&");
  return new RegExp(anyOf.map(asBytes).join("|"), ignoreCase ? "gi" : "g");
}

/** The lines of a file's UTF-8 bytes in which the finder matches. */
export function findLines(path: string, bytes: Buffer, finder: RegExp): FoundLine[] {
  const found: FoundLine[] = [];
  const text = bytes.toString("latin1");
  finder.lastIndex = 0;
  while (finder.lastIndex < text.length) {
    const at = finder.exec(text)?.index;
    if (at === undefined) break;
    const start = at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
    const newline = text.indexOf("\n", at);
    const end = newline < 0 ? text.length : newline;
    found.push({ path, line: bytes.toString("utf8", start, end).replace(/^\ufeff|\r$/g, "") });
    finder.lastIndex = end + 1;
  }
  return found;
}
