export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const dollars = (cents: number): string =>
  cents > 0 && cents < 0.5 ? "under $0.01" : `$${(cents / 100).toFixed(2)}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const splitLines = (text: string): string[] => text.split(/\r?\n/);

/** Shortens text for a prompt, says so, and never splits a surrogate pair, which the API refuses. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}… [shortened]`;

/** A copy of plain data with every string changed. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

/** Every string in some plain data. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Follows code fences line by line: the fence that is open after `line`, given the one open before it. */
export function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, fence, rest = ""] = /^\s*(`{3,}|~{3,})(.*)/s.exec(line) ?? [];
  if (!fence) return open;
  if (open) return fence.startsWith(open) && !rest.trim() ? undefined : open;
  return fence.startsWith("`") && rest.includes("`") ? undefined : fence;
}

/** For each line, whether a later line of its paragraph closes an HTML comment. */
function closedBelow(lines: string[]): boolean[] {
  const closed = lines.map(() => false);
  for (let index = lines.length - 2; index >= 0; index--) {
    const next = lines[index + 1] ?? "";
    closed[index] = next.includes("-->") || (next.trim() !== "" && closed[index + 1] === true);
  }
  return closed;
}

/**
 * Drops HTML comments outside code, and invisible tag characters. It needs no parser, so it serves to find a command
 * and to read our own comments. For what a seat reads of others' Markdown, see `visible.ts`.
 */
export function withoutComments(markdown: string): string {
  const lines = markdown.replace(/[\u{e0000}-\u{e007f}]/gu, "").split(/\r\n?|\n/);
  const closed = closedBelow(lines);
  let fence: string | undefined;
  let hidden = false;
  const shown: string[] = [];
  for (const [index, whole] of lines.entries()) {
    if (!hidden) fence = fenceAfter(whole, fence);
    if (fence) {
      shown.push(whole);
      continue;
    }
    const tokens = whole.split(/(`[^`<>]*<!--[^`]*`|<!--|-->)/);
    const lastClose = tokens.findLastIndex((token) => token.includes("-->"));
    // In the middle of a sentence, a comment that its paragraph does not close is mere text.
    const mayStayOpen = closed[index] || /^[\s>*+-]*</.test(whole);
    let line = "";
    for (const [position, token] of tokens.entries()) {
      if (token === "<!--" && (mayStayOpen || position < lastClose)) hidden = true;
      else if (!hidden) line += token;
      else if (token.includes("-->")) hidden = false;
    }
    if (line || whole === "") shown.push(line);
  }
  return shown.join("\n");
}
