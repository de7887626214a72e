import { isNoise } from "./code.ts";
import { type Joint, jointAt, NEXT_ITEM } from "./joints.ts";
import { NAME_HINT } from "./names.ts";
import { lineBefore, matchAt, type Span, type Syntax } from "./place.ts";
import { isPassphrase } from "./values.ts";

const NAME_END = new RegExp(`(?:${NAME_HINT})[\\w.-]{0,60}`, "gi");

// A string before ` | ` is a type.
// Only base64 and its like may be long: it cannot hold another assignment, so nothing is read many times over.
const QUOTED =
  /(?:[bur@]|(?:\[\]byte|String::from|Secret\w{0,6}(?:::new)?|Some|Buffer\.from|new String)\()?(\\?["'`]|"""|''')(?:(?:Bearer|Basic|Token) )?([\w+/.-]+=*|(?:(?!\1)(?:\\.|[^\\\r\n])){1,256})\1(?! \| ["'])/dy;
const BARE = /(?:(?:Bearer|Basic|[Tt]oken) |&\w{1,40} )?([\w+/.-]{256,}=*|(?:(?!\]\]>)[^\s"'`]|\b'\b){1,256})/dy;
/** In source, only these give a value without quotes, inside a string or a comment. */
const BARE_IN_SOURCE = new Set(["=", ":", ": "]);
const WORDS_TO_LINE_END = /[\w ]{1,200}?(?= #|\r?\n|$)/y;

/** A name and the value that it is given. The span is the value's. */
export type Assignment = Span &
  Joint & {
    /** Its line, up to the name. */
    start: string;
    name: string;
    value: string;
    /** The quote around the value, or nothing. */
    quote: string;
  };

/** Only a line of settings has nothing after its value. */
export function fillsLine({ start, joint }: Assignment, syntax: Syntax): boolean {
  const isSetting = syntax === "settings" || (syntax !== "source" && joint.includes(": "));
  return isSetting && /^[+-]?\s*(- ["']?|export )?$/.test(start);
}

/** What belongs to a value without quotes. */
function bareValue(text: string, found: Assignment, syntax: Syntax): string {
  const { joint, value: word, from } = found;
  if (joint.endsWith("CDATA[")) return word;
  if (!fillsLine(found, syntax)) {
    const value = word.replace(/[;&|<>,)\\}'].*|[.:]$/, "");
    return /[([{]/.test(value) ? "" : value;
  }
  // After a bare `=`, as in a shell, the next word could be a command.
  const mayBePhrase = syntax === "settings" && /[:=] /.test(joint);
  const words = matchAt(WORDS_TO_LINE_END, text, from)?.[0].trimEnd() ?? "";
  if (mayBePhrase && isPassphrase(words)) return words;
  const opensMore = /^[[{]|^[\w.]+\($/.test(word) && !isNoise(word);
  return opensMore ? "" : word.replace(/[,;]$/, "");
}

/** The assignment to the name at `hint` of the value that starts at `index`. */
function assignmentAt(
  text: string,
  hint: RegExpExecArray,
  { joint, tie }: Joint,
  index: number,
  syntax: Syntax,
): Assignment | undefined {
  const quoted = matchAt(QUOTED, text, index);
  // Most words of source end here, before the dearer look at the line.
  if (!quoted && syntax === "source" && !BARE_IN_SOURCE.has(joint)) return undefined;
  const span = (quoted ?? matchAt(BARE, text, index))?.indices?.at(-1);
  if (!span) return undefined;

  const [from, to] = span;
  const before = lineBefore(text, hint.index);
  const start = before.slice(0, before.search(/(?<![\w.-])[\w.-]*$/));
  const name = before.slice(start.length) + hint[0];
  const found = { start, name, joint, tie, value: text.slice(from, to), quote: quoted?.[1] ?? "", from, to };
  if (quoted) return found;
  const value = bareValue(text, found, syntax);
  return { ...found, value, to: from + value.length };
}

/** Every place where a name that hints at a secret is given a value, in any common language or format. */
export function* assignmentsIn(text: string, syntax: Syntax): Generator<Assignment> {
  let listEnd = 0;
  for (const hint of text.matchAll(NAME_END)) {
    const nameEnd = hint.index + hint[0].length;
    const joint = jointAt(text, nameEnd);
    let found = joint && assignmentAt(text, hint, joint, nameEnd + joint.joint.length, syntax);
    if (found && found.tie !== "list") yield found;
    // No item is read twice, though it may open a list of its own.
    while (found?.tie === "list" && found.from >= listEnd) {
      yield found;
      listEnd = found.to;
      const gap = matchAt(NEXT_ITEM, text, listEnd)?.[0];
      found = gap ? assignmentAt(text, hint, found, listEnd + gap.length, syntax) : undefined;
    }
  }
}
