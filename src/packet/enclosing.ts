/** A longer function is shown only in part. */
const MAX_LINES = 250;

const CONTROL =
  /^[}\s]*(if|else|elif|elsif|for|foreach|while|do|switch|match|case|when|try|catch|except|finally|with|return|using|loop)\b/;
const GROUP =
  /^(export |public |pub |abstract |default |final )*(class|interface|namespace|module|impl|trait|describe|suite)(?![\w.])/;
const FUNCTION = /\b(function|def|fn|func|fun|sub)\b|=>|\w\s?(<[^()]*>)?\(/;
const OPENS = /[{(:,]$|=>$|\bdo( \|.*\|)?$|^(def|sub) |\)$/;
const SKIPPED = /^(\/\/|\/\*|\*|#|--|$)/;
const CARRIES_ON = /^([)\]].*[{:]|\{|\)\s*)$/;

const indentOf = (line: string): number => line.search(/\S|$/);

function endOf(lines: string[], start: number): number | undefined {
  const indent = indentOf(lines[start] ?? "");
  let last = start;
  for (let at = start + 1; at < lines.length; at++) {
    if (at - start > MAX_LINES) return undefined;
    const line = lines[at] ?? "";
    const code = line.trim();
    if (SKIPPED.test(code)) continue;
    if (indentOf(line) <= indent && !CARRIES_ON.test(code)) return /^([}\])]|end\b)/.test(code) ? at : last;
    last = at;
  }
  return last;
}

export type Enclosing = { from: number; to: number; name: string };

/**
 * The outermost function of a readable length around a line. Going by indentation
 * works for any language that is formatted, and needs no parser for each.
 */
export function enclosingFunction(lines: string[], line: number): Enclosing | undefined {
  let found: Enclosing | undefined;
  let depth = Number.POSITIVE_INFINITY;
  for (let at = Math.min(line, lines.length) - 1; at >= 0 && line - at <= MAX_LINES && depth > 0; at--) {
    const text = (lines[at] ?? "").slice(0, 300);
    const code = text.trim();
    if (SKIPPED.test(code) || indentOf(text) >= depth || /^([})\]]|\{$|end\b)/.test(code)) continue;
    depth = indentOf(text);
    if (CONTROL.test(code) || GROUP.test(code) || !FUNCTION.test(code) || !OPENS.test(code)) continue;
    const end = endOf(lines, at);
    if (end === undefined) break;
    const name = /([\w$.]+)\s*[:=]\s*(?:async\b|function\b|\()|(?!func\b|function\b)\b([\w$]+)\s?[(<]|def (\w+)/.exec(
      code,
    );
    if (end > at && end + 1 >= line) found = { from: at + 1, to: end + 1, name: name?.slice(1).find(Boolean) ?? "" };
  }
  return found;
}
