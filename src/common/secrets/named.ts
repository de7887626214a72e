import { type Assignment, assignmentsIn } from "./assignments.ts";
import { type Certainty, certaintyOf, spellsName } from "./names.ts";
import { opensText, type Span, type Syntax } from "./place.ts";
import { isCodeIn, isLiteral, isVariableName } from "./roles.ts";
import { isCompoundName, isPassphrase, isPasswordLike, isPlaceholder, isRandom } from "./values.ts";

const isSentence = (value: string): boolean => /^[A-Z][a-z]+( [a-z]+)+!?$/.test(value);

const isGenerated = (value: string): boolean => /\d/.test(value) && isRandom(value);

/** As in `--password x`, `ENV DB_PASS x`, or a line of a settings file. */
const takesArgument = ({ name, start }: Assignment, syntax: Syntax): boolean =>
  name.startsWith("--") || syntax === "settings" || /^(ENV|set|setenv) $/.test(start);

/** Outside source, a token or a variable of the environment is seldom anything but a secret. */
function certaintyIn({ name }: Assignment, syntax: Syntax): Certainty | undefined {
  const certainty = certaintyOf(name);
  if (!certainty || syntax === "source") return certainty;
  if (certainty === "possible") return /^[A-Z\d_]+_KEY$/.test(name) ? "likely" : certainty;
  return /_(PASS|PWD?)$|TOKEN$|(^|[._-])token$/.test(name) ? "sure" : certainty;
}

function isSecret(found: Assignment, syntax: Syntax): boolean {
  const { start, name, value, tie, quote } = found;
  const literal = isLiteral(found, syntax);
  if (value.length < 3 || !(literal || isPasswordLike(value))) return false;
  const certainty = certaintyIn(found, syntax);
  if (!certainty || isPlaceholder(value) || isCodeIn(found, syntax)) return false;

  // In source a bare word is code, unless it looks like a line of an env file within a long string.
  if (syntax === "source" && !quote && !opensText(start))
    return !start.trim() && isVariableName(name) && isGenerated(value);
  if (syntax === "source" && isSentence(value)) return false;
  if (/\s/.test(value)) return certainty === "sure" && isPassphrase(value);
  if (certainty === "possible") return (tie !== "loose" || !!quote) && value.length >= 16 && isGenerated(value);
  if (syntax !== "settings" && spellsName(name, value)) return false;
  if (certainty === "sure" && literal) return true;
  if (!quote && found.joint.includes("=") && isCompoundName(value)) return false;
  if (tie === "loose" && !quote && !takesArgument(found, syntax)) return isGenerated(value);
  return isPasswordLike(value) && (certainty === "sure" || value.length >= 8);
}

/** The values that are given to the name of a secret. */
export function namedSecrets(text: string, syntax: Syntax): Span[] {
  const spans: Span[] = [];
  for (const found of assignmentsIn(text, syntax)) {
    const last = spans.at(-1);
    const isInsideLast = last && last.from <= found.from && found.from < last.to;
    if (!isInsideLast && isSecret(found, syntax)) spans.push(found);
  }
  return spans;
}
