/** A value that stands for a secret kept elsewhere, or for none. */
const REFERENCE =
  /^(\$[A-Z_\d]+|\$[a-z_\d]+|\$[A-Za-z_:]+\d?|%\w+%|%\(?\w+\)?s?|\{[\w.]*\}|<.*>|\[[a-z_ ]+\]?|@\w+@|__\w+__|![A-Z]?[a-z]+([A-Z][a-z]+)*|[*&][a-z_-]+)$/;
/** Variables that are joined to each other or to a word, or a field of one. */
const VARIABLES = /^([a-z]+[-_:/.])?(\$([A-Z][A-Z_\d]+|[a-z_]{2,}([A-Z][a-z]+)*)((\.|->)[A-Za-z_]+|[-:/][a-z]*)*)+$/;
const LOCATION =
  /^(\.{0,2}|~)\/[a-z_.][a-z\d_.-]*(\/[\w.-]+)*\/?$|^[a-z][a-z\d+]*:\/\/|^(arn|github|gitlab|npm|file|link|workspace|ssm|vault):|^\.Values\.|^ENC[[(]|\.(pem|key|json|txt|ya?ml|p12|jks)$/;
const FILLER =
  /^(.)\1*$|\.\.\.|…|\*{4}|^\*{3}|\*{3}$|x{5}|placeholder|^your[-_ ]|[-_]here$|^\[masked|^[\^~<>=]*v?\d+\.[\dx*]+\.[\dx*]+/i;
const KEYWORD =
  /^(true|false|yes|no|on|off|null|nil|none|undefined|empty|required|optional|inherit|read|write|string|str|text|number|int|bool|boolean|object|function|any|uint8array|base64|sha256|argon2|bearer|basic|include|omit|same-origin|latest|unknown|unset|hashed|encrypted|hidden|pwd|requisite|sufficient|substack)$/i;
/** How a form checks the field, as `required|min:8`. */
const RULES = /^[a-z_]{3,}(:\w+)?(\|[a-z_]{3,}(:[\w,]+)?)+$/;

export const isPlaceholder = (value: string): boolean =>
  [REFERENCE, VARIABLES, LOCATION, FILLER, KEYWORD, RULES].some((pattern) => pattern.test(value));

/** No vowel, a pile of consonants at the start or within, or one letter three times. */
const UNSPEAKABLE = /^[^aeiouy]*$|^(?!s|[cpt]h)[^aeiouy]{3}|[^aeiouy]{5}|(.)\1\1/i;

const isWord = (letters: string): boolean => !UNSPEAKABLE.test(letters);

const MIN_RANDOM = 12;
/** In a name that a person made up, more of the characters than this belong to words. */
const WORDY_SHARE = 0.65;

/** Whether the value is so unlike a name that it can be nothing else, wherever it stands. */
export function isRandom(value: string): boolean {
  const characters = value.replace(/[^A-Za-z\d]/g, "");
  if (characters.length < MIN_RANDOM || new Set(characters).size < 8) return false;
  const words = (value.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|(?<![a-z\d])[A-Z]{3,}(?![a-z\d])/g) ?? []).filter(isWord);
  return words.join("").length < characters.length * WORDY_SHARE;
}

/** As `newPassword2` or `sha256_digest`. */
export const isCompoundName = (value: string): boolean =>
  /^[a-z]+\d*([A-Z][a-z]{2,}\d*|_[a-z\d]+)+$/.test(value) && !isRandom(value);

export const isDottedName = (value: string): boolean => /^[A-Za-z_$][\w$]*(\??\.[A-Za-z_$][\w$]*)+!?$/.test(value);

/** Whether the value looks like a password, and not like a word or a name in code. */
export function isPasswordLike(value: string): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  if (isRandom(value)) return true;
  return !isDottedName(value) && /\p{L}/u.test(value) && /\d|\w[!@#$%^&*]/.test(value);
}

/** A few plain words, unlike a message or a command. */
export const isPassphrase = (value: string): boolean =>
  /^[a-z\d]{2,}( [a-z\d]+){1,23}!?$/i.test(value) &&
  !/\b(the|not|for|and|must|your|enter|invalid|missing|required|password|token|key|to|of|return|throw|new|delete|await|sudo|rm|curl|npm|npx|node)\b/i.test(
    value,
  );
