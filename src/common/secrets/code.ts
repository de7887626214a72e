import type { Syntax } from "./place.ts";
import { isRandom } from "./values.ts";

/** What runs inside a string, or ends the comment or the string that seemed to hold the value. */
const BREAKS_OUT = /[$#]\{|\{\{|\{[a-z_][\w.]*\}|^\$\(.*\)$|`|\/\*|\*\/|<[?%/]|[?%]>|-->|[;|&]\.?\/|\|(ba)?sh\b/;
const EXPRESSION = /(?<!\w[@#!]?)[A-Za-z_$][\w$]*(\(.*\)|\[.*\])|;.*=|[=!]==|&&|\|\|/;
const INTERPOLATION = /[$#]\{.*\}|\{\{.*\}\}|<[?%].*[?%]>/;
const COMMAND = /\$\(/;
/** The code between two strings, as the `+name+` of `"a"+name+"b"`. */
const BETWEEN_STRINGS = /^["']?[+,.;)&|].*[+,.;(&|]["']?$/;
const WHOLE_CALL = /^[![]?[A-Za-z_$][\w$.:]*[([].*[)\]];?$/;

/** A generated password can hold brackets by chance. It then has a spread of symbols, and no punctuation of code. */
function isJumble(value: string): boolean {
  const symbols = new Set(value.match(/[!@#%^&*~?]/g));
  return symbols.size >= 2 && /\d/.test(value) && !/[.;,'"\s]|\(\)[+&|]/.test(value);
}

/** What a template or a command needs: a variable, a path, a field or a second word. */
const MEANINGFUL = /[\s.,;'"`|/]|(\$[{(]|\{\{)([A-Z_\d]{2,}|[a-z_\d]{2,})[:})]/;
const MIN_NOISE = 10;

/** Whether only a generator of passwords would write this. */
export function isNoise(value: string): boolean {
  const isWordless = value.length >= MIN_NOISE && !/[A-Za-z][a-z]{3}|[A-Z]{4}/.test(value);
  return (isWordless || isRandom(value)) && !MEANINGFUL.test(value);
}

/** Such a value is never masked, or any code could be hidden from the seats by calling it a secret. */
export function isCode(value: string): boolean {
  if (BREAKS_OUT.test(value) || COMMAND.test(value)) return true;
  return (EXPRESSION.test(value) || BETWEEN_STRINGS.test(value)) && !isJumble(value);
}

/** The same for a whole string or setting, in which an operator or a bracket is only a character. */
export function holdsCode(value: string, syntax: Syntax): boolean {
  const looksLikeCode = WHOLE_CALL.test(value) || BREAKS_OUT.test(value) || COMMAND.test(value);
  if (syntax === "settings") return looksLikeCode && !isNoise(value);
  // A program runs these, however random they look.
  if (INTERPOLATION.test(value) || (syntax !== "source" && /\$\(.*\)/.test(value))) return true;
  return (looksLikeCode && !isNoise(value)) || (BETWEEN_STRINGS.test(value) && !isJumble(value));
}
