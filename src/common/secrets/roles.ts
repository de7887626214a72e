import { type Assignment, fillsLine } from "./assignments.ts";
import { holdsCode, isCode } from "./code.ts";
import { openQuote, opensText, type Syntax } from "./place.ts";
import { isCompoundName, isDottedName } from "./values.ts";

export const isVariableName = (name: string): boolean => /^[A-Z][A-Z\d_]*$/.test(name);

/** A call that takes a name and then its value or its default, as `define("X", "…")`. */
const TAKES_PAIR = /(\b(define|put|set|fetch|env|get|add)|(set|get|put)(env|Property|default)|getOrDefault)\( ?["']$/i;
const SETTER = /(^|\.)(set|with)[A-Z_]|\.password$/;
/** After a variable or a lookup, and not after a mere string. */
const FALLBACK = /^(["'][\])]|[\])])? (\|\||\?\?|\?:|or|\{) $/;

/** Whether what stands around a loose joint makes it an assignment. */
function isGiven({ start, name, joint, quote }: Assignment, syntax: Syntax): boolean {
  if (name.startsWith("--")) return syntax === "script" || syntax === "settings";
  if (syntax === "prose") return false;
  if (/^(ENV|#define) +$|\blogin \S+\s+$/.test(start)) return true;
  if (!quote) return syntax === "settings" && !start.trim() && !joint.trim() && /^(password|requirepass)$/.test(name);
  if (joint.includes(",")) return TAKES_PAIR.test(start);
  if (joint === "(") return SETTER.test(name);
  return FALLBACK.test(joint) || (!start.trim() && !joint.trim());
}

/** Whether the syntax alone says that this is a value, so that even a plain word is the secret. */
export function isLiteral(found: Assignment, syntax: Syntax): boolean {
  const { start, name, joint, tie, quote } = found;
  if (tie !== "firm") return tie === "loose" && isGiven(found, syntax);
  const isParameter = /[;?&]$|\b(host|user|dbname)=\S+ $/.test(start);
  if (joint === "=" && (isVariableName(name) || isParameter)) return true;
  if (syntax === "prose") return false;
  if (syntax === "source") return !!quote && !/(\?|\bcase) ["']?$/.test(start);
  // After other words, `password: ` is part of a message or a comment.
  return !!quote || joint !== ": " || /^[\s#+-]*["']?$|[{,] ?$/.test(start);
}

/** As in `"password='" + word + "'"`, where what looks like a value starts by ending the string. */
function endsString({ start, joint, quote, value }: Assignment): boolean {
  const open = openQuote(start);
  if (!open || joint.includes(open)) return false;
  return new RegExp(`^\\W?${open}\\s*[+.,:&|%;)~<]`).test(quote + value);
}

/** An attribute of a template that holds an expression: `:password="…"`, `[password]="…"`, `@reset-password="…"`. */
function isBinding({ start, joint, value }: Assignment): boolean {
  if (!/^\]?=$/.test(joint)) return false;
  // Ruby and SQL write a variable with `@` too.
  if (/(^|\s)@$/.test(start)) return isDottedName(value) || isCompoundName(value);
  return /(^|\s)(:|v-[\w-]+:|\[)$/.test(start) && !value.startsWith("'");
}

/** A target of make with what it needs, or a variable of PowerShell that takes a command's result. */
const isStep = ({ start, name, joint }: Assignment): boolean =>
  (start === "" && /^ ?: /.test(joint) && !isVariableName(name)) || /(^|[\s\]])\$(\w+:)?$/.test(start);

/** Whether the value, or its place, shows that it is code. */
export function isCodeIn(found: Assignment, syntax: Syntax): boolean {
  const { start, joint, quote, value } = found;
  if (endsString(found)) return true;
  if (!quote) {
    if (syntax === "script" && isStep(found)) return true;
    return syntax === "settings" && fillsLine(found, syntax) ? holdsCode(value, syntax) : isCode(value);
  }
  if (syntax === "source" && isBinding(found)) return true;
  const beforeName = /^["']/.test(joint) ? start.slice(0, -1) : start;
  return quote === "`" || opensText(beforeName) ? isCode(value) : holdsCode(value, syntax);
}
