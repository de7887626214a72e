import { NAME_HINT } from "./names.ts";
import { lineBefore, type Span, type Syntax } from "./place.ts";
import { isPassphrase } from "./values.ts";

const NAME_END = new RegExp(`(?:${NAME_HINT})[\\w.-]{0,60}`, "gi");

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "iy");

/** What joins a name to its value. */
const ASSIGNS = anyOf(
  // A field beside it: `name: X` above `value: …`, `key="X" value="…"`, `variable "X" { default = …`
  /["']?(?:,|\s?\{)?\s{1,40}["']?(?:value|default)["']? ?[:=] {0,20}/,
  /<\/key>\s{0,40}<string>/,
  // A label in bold
  /:\*\* |\*\*: /,
  // A declared type: `X: string = …`, `X string = …`, `X[] = …`
  /(?:\??: ?[&\w'[\]<>?| ]{1,30}?| string|\[\d*\]) = /,
  // A YAML block, and a value that a formatter put on the next line
  /: [|>][-+]?\r?\n {1,40}(?=\S+\r?(?:\n|$))/,
  /["']? ?[:=]\r?\n\s{1,40}(?=["'])/,
  /(?:\\?["'])?\]?[ \t]{0,40}(?::-|=>|<-|[:?]?=(?![=~])|:(?!:))[ \t]{0,40}/,
  /(?:["'][^<>\n]{0,40})?>(?=[^<>\s]{1,256}<\/)/,
);

/** What joins them at times: an argument, a fallback, a comparison, or a mere space. */
const MAY_ASSIGN = anyOf(/(?:["'], ?|\(|["']?[\])]? (?:\|\||\?\?|\?:|or|[!=]==?) )(?=["'])/, / is |[ \t]{1,40}/);

// Only base64 and its like may be long: it cannot hold another assignment, so nothing is read many times over.
const QUOTED =
  /(?:[bur@]|\[\]byte\()?(\\?["'`]|"""|''')(?:(?:Bearer|Basic|Token) )?([\w+/.-]+=*|(?:(?!\1)(?:\\.|[^\\\r\n])){1,256})\1/dy;
const BARE = /(?:(?:Bearer|Basic|[Tt]oken) |&\w{1,40} )?([\w+/.-]{256,}=*|(?:[^\s"'`]|\b'\b){1,256})/dy;
const WORDS_TO_LINE_END = /[\w ]{1,200}?(?= #|\r?\n|$)/y;

/** A name and the value that it is given. The span is the value's. */
export type Assignment = Span & {
  /** Its line, up to the name. */
  start: string;
  name: string;
  /** What stands between the name and the value. */
  joint: string;
  /** The joint can only be an assignment. */
  firm: boolean;
  value: string;
  quoted: boolean;
};

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** What belongs to a value without quotes. Only a line of settings has nothing after its value. */
function bareValue(text: string, { start, joint, value: word, from }: Assignment, syntax: Syntax): string {
  const isSetting = syntax === "settings" || (syntax !== "source" && joint.includes(": "));
  if (!isSetting || !/^[+-]?\s*(- ["']?|export )?$/.test(start)) {
    const value = word.replace(/[;&|<>,)\\}'].*|[.:]$/, "");
    return /[([{]/.test(value) ? "" : value;
  }
  // After a bare `=`, as in a shell, the next word could be a command.
  const mayBePhrase = syntax === "settings" && /[:=] /.test(joint);
  const words = matchAt(WORDS_TO_LINE_END, text, from)?.[0].trimEnd() ?? "";
  if (mayBePhrase && isPassphrase(words)) return words;
  return /^[[{]|^[\w.]+\($/.test(word) ? "" : word.replace(/[,;]$/, "");
}

function assignmentAt(text: string, hint: RegExpExecArray, syntax: Syntax): Assignment | undefined {
  const nameEnd = hint.index + hint[0].length;
  const firm = matchAt(ASSIGNS, text, nameEnd);
  const [joint] = firm ?? matchAt(MAY_ASSIGN, text, nameEnd) ?? [];
  if (!joint) return undefined;
  const quoted = matchAt(QUOTED, text, nameEnd + joint.length);
  // Most words of source end here, before the dearer look at the line.
  if (!quoted && syntax === "source" && joint !== "=" && joint !== ": ") return undefined;
  const span = (quoted ?? matchAt(BARE, text, nameEnd + joint.length))?.indices?.at(-1);
  if (!span) return undefined;

  const [from, to] = span;
  const before = lineBefore(text, hint.index);
  const start = before.slice(0, before.search(/(?<![\w.-])[\w.-]*$/));
  const name = before.slice(start.length) + hint[0];
  const found = { start, name, joint, firm: !!firm, value: text.slice(from, to), quoted: !!quoted, from, to };
  if (quoted) return found;
  const value = bareValue(text, found, syntax);
  return { ...found, value, to: from + value.length };
}

/** Every place where a name that hints at a secret is given a value, in any common language or format. */
export function* assignmentsIn(text: string, syntax: Syntax): Generator<Assignment> {
  for (const hint of text.matchAll(NAME_END)) {
    const assignment = assignmentAt(text, hint, syntax);
    if (assignment) yield assignment;
  }
}
