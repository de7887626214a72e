import { type Certainty, certaintyOf, NAME_HINT, spellsName } from "./names.ts";
import { lineBefore, opensText, type Span, type Syntax } from "./place.ts";
import { isCode, isPassphrase, isPasswordLike, isPlaceholder, isRandom } from "./values.ts";

const NAME_END = new RegExp(`(?:${NAME_HINT})[\\w.-]{0,60}`, "gi");

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "iy");

/** What joins a name to its value. */
const ASSIGNS = anyOf(
  // A field beside it: `name: X` above `value: …`, `key="X" value="…"`, `variable "X" { default = …`
  /["']?(?:,|\s?\{)?\s{1,40}["']?(?:value|default)["']? ?[:=] {0,20}/,
  /<\/key>\s{0,40}<string>/,
  // A declared type: `X: string = …`, `X string = …`, `X[] = …`
  /(?:\??: ?[&\w'[\]<>?| ]{1,30}?| string|\[\d*\]) = /,
  // A YAML block, and a value that a formatter put on the next line
  /: [|>][-+]?\r?\n {1,40}(?=\S+\r?(?:\n|$))/,
  /["']? ?[:=]\r?\n\s{1,40}(?=["'])/,
  /(?:\\?["'])?\]?[ \t]{0,40}(?::-|=>|<-|[:?]?=(?![=~])|:(?!:))[ \t]{0,40}/,
  /(?:["'][^<>\n]{0,40})?>(?=[^<>\s]{1,256}<\/)/,
);

/** What joins them at times: an argument, a fallback, a comparison, or a mere space. */
const MAY_ASSIGN = anyOf(/(?:["'], ?|\(|["']?[\])]? (?:\|\||\?\?|\?:|or|[!=]==?) )(?=["'])/, /[ \t]{1,40}/);

// Only base64 and its like may be long: it cannot hold another assignment, so nothing is read many times over.
const QUOTED =
  /(?:[bur@]|\[\]byte\()?(\\?["'`]|"""|''')(?:(?:Bearer|Basic|Token) )?([\w+/.-]+=*|(?:(?!\1)[^\r\n]){1,256})\1/dy;
const BARE = /(?:(?:Bearer|Basic|Token) )?([\w+/.-]{256,}=*|[^\s"'`]{1,256})/dy;

type Assignment = Span & { name: string; value: string; joint: string; quoted: boolean; start: string };

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Where a value without quotes ends. Only a line of settings has nothing after its value. */
function bareValue(word: string, start: string, joint: string, syntax: Syntax): string {
  const isWholeLine = /^\s*(- |export )?$/.test(start) && (syntax === "settings" || joint.includes(": "));
  // A call whose arguments go on after a space or a quote.
  if (/^[\w.$:]*[([{][\w.,]*$/.test(word)) return "";
  if (isWholeLine && syntax !== "source") return word.replace(/[,;]$/, "");
  const value = word.replace(/[;&|<>,)\\}].*|[.:]$/, "");
  return /[([{]/.test(value) ? "" : value;
}

function assignmentAt(text: string, hint: RegExpExecArray, joint: string, syntax: Syntax): Assignment | undefined {
  const valueAt = hint.index + hint[0].length + joint.length;
  const quoted = matchAt(QUOTED, text, valueAt);
  // Most words of source end here, before the dearer look at the line.
  if (!quoted && syntax === "source" && !/^(=|: )$/.test(joint)) return undefined;
  const [from, to] = (quoted ?? matchAt(BARE, text, valueAt))?.indices?.at(-1) ?? [];
  if (from === undefined) return undefined;

  const before = lineBefore(text, hint.index);
  const nameAt = before.search(/(?<![\w.-])[\w.-]*$/);
  const start = before.slice(0, nameAt);
  const word = text.slice(from, to);
  const value = quoted ? word : bareValue(word, start, joint, syntax);
  return { name: before.slice(nameAt) + hint[0], value, joint, quoted: !!quoted, start, from, to: from + value.length };
}

/** Whether the syntax alone says that this is a value, so that even a plain word is the secret. */
function isLiteral({ name, joint, quoted, start }: Assignment, syntax: Syntax): boolean {
  const isVariable = joint === "=" && /^[A-Z][A-Z\d_]*$/.test(name);
  const isParameter = joint === "=" && /[;?&]$/.test(start);
  if (isVariable || isParameter) return true;
  if (syntax === "prose") return false;
  if (syntax === "source") return quoted && !/(\?|\bcase) ["']?$/.test(start);
  // After other words, `password: ` is part of a message or a comment.
  return quoted || joint !== ": " || /^[\s#-]*["']?$|[{,] ?$/.test(start);
}

function isSecret(found: Assignment, certainty: Certainty, firm: boolean, syntax: Syntax): boolean {
  const { name, value, quoted, start } = found;
  if (value.length < 3 || isPlaceholder(value) || isCode(value)) return false;
  if (syntax === "source" && !quoted && !opensText(start)) return false;
  if (/\s/.test(value)) return firm && certainty === "sure" && isLiteral(found, syntax) && isPassphrase(value);
  if (certainty === "possible") return firm && value.length >= 16 && /\d/.test(value) && isRandom(value);
  if (syntax !== "settings" && spellsName(name, value)) return false;

  const isSetting = syntax !== "source" && /^[A-Z\d_]+$/.test(name) && !/^(OLD)?PWD$|AUTH$/.test(name);
  if (firm && (certainty === "sure" || isSetting) && isLiteral(found, syntax)) return true;
  if (!firm && !quoted && !takesArgument(found, syntax)) return isRandom(value) && /\d/.test(value);
  return isPasswordLike(value) && (certainty === "sure" || value.length >= 8);
}

/** As in `--password x`, `ENV DB_PASS x`, or a line of a settings file. */
const takesArgument = ({ name, start }: Assignment, syntax: Syntax): boolean =>
  name.startsWith("--") || syntax === "settings" || /^(ENV|set|setenv) $/.test(start);

/** The values that are assigned to the name of a secret. */
export function assignedSecrets(text: string, syntax: Syntax): Span[] {
  const spans: Span[] = [];
  for (const hint of text.matchAll(NAME_END)) {
    if (hint.index < (spans.at(-1)?.to ?? 0)) continue;
    const end = hint.index + hint[0].length;
    const firm = matchAt(ASSIGNS, text, end);
    const joint = firm ?? matchAt(MAY_ASSIGN, text, end);
    const found = joint && assignmentAt(text, hint, joint[0], syntax);
    const certainty = found && certaintyOf(found.name);
    if (found && certainty && isSecret(found, certainty, !!firm, syntax)) spans.push(found);
  }
  return spans;
}
