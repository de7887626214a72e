/** How well a name says that it holds a secret. The less it does, the more the value must look like one. */
export type Certainty = "sure" | "likely" | "possible";

/** Every name of a secret has one of these in it. */
export const NAME_HINT = "pass|pwd|pw\\b|psk|secret|token|key|auth|cred|salt|pepper|sig|cookie|session";

const SURE =
  /(^pass|\bpsk|password|passwd|passphrase|secret|(store|key|require|master|ssh)pass|(api|access|secret|private|signing|encryption|master|account|license|app) ?key( base)?|(api|auth|access|refresh|bearer|bot) ?token|(db|database|mysql|pg|redis|smtp|mail|ftp|admin|root|user|ssh|ldap|proxy) ?(pass|pwd|pw))$/;
const LIKELY = /(token|\b(pass|pwd|pw|auth|authorization|credentials?|creds|salt|pepper))$/;
const POSSIBLE = /\b(passwords?|secrets?|tokens?|(api)?keys?|sig|cookie|session ?(id)?)\b/;

/** Endings that tell one copy of a secret from another. */
const VARIANT = /( (\d+|v|prod|production|staging|dev|test|live|old|new|value|data|plain|b|base|hex))+$/;
/** These name something about a secret, or a key that is none. */
const HARMLESS =
  /\b(name|url|uri|path|file|type|hash|sha|header|prefix|pattern|regex|chars|ref|arn|(key|secret|token) id)$|\b(public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|page|next) ?(key|token)/;

/** As in `reset-password` or `existingSecret`: mostly the name of a task, a page or a store. */
const ABOUT_ONE =
  /\b(reset|change|forgot|update|generate|gen|create|rotate|check|verify|validate|show|hide|toggle|on|existing|pull) (\w+ )?(password|secret|token|key)$/;

const wordsOf = (name: string): string =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).join(" ").toLowerCase();

export function certaintyOf(name: string): Certainty | undefined {
  const words = wordsOf(name);
  const stem = words.replace(VARIANT, "");
  if (HARMLESS.test(stem)) return undefined;
  if (SURE.test(stem) || SURE.test(words)) return ABOUT_ONE.test(stem) ? "likely" : "sure";
  if (LIKELY.test(stem)) return "likely";
  return POSSIBLE.test(stem) ? "possible" : undefined;
}

/** As in `ACCESS_TOKEN = "access_token"`, or `API_KEY = "X-Api-Key"`: a constant that spells a name. */
export function spellsName(name: string, value: string): boolean {
  // A numbered field beside another, or a parameter of SQL
  const isNumbered = /\d$/.test(name) || value.startsWith("@");
  const stem = isNumbered ? value.replace(/\d$/, "") : value;
  if (/\d/.test(stem)) return false;
  const [named, spelled] = [wordsOf(name), wordsOf(stem)];
  // A column or a field, as `hashed_password`. People also choose `super_secret` for the secret itself.
  const isKindOf = /^(?!my|super|top)#?[a-z]+[-_][a-z]+$/.test(value) && spelled.endsWith(` ${named}`);
  const isVariable = /^[A-Z]+(_[A-Z]+)+$/.test(value);
  const isSame = named.replaceAll(" ", "").includes(spelled.replaceAll(" ", ""));
  return isVariable || isSame || isKindOf || (named.includes(" ") && spelled.endsWith(named));
}
