import type { Literals } from "./ports.ts";

const ESCAPE = String.raw`\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]{1,3}|\\.`;
const CLASS = String.raw`\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]`;
const OPENING = String.raw`\(\?P?<\w+>|\(\?[a-zA-Z-]*[:)]`;
const REPEAT = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`;
const TOKEN = new RegExp([ESCAPE, CLASS, OPENING, REPEAT, "."].join("|"), "gsu");

const IS_REPEAT = new RegExp(`^${REPEAT}$`);
const ONLY_SETS_FLAGS = /^\(\?[a-zA-Z-]*\)$/;

/** The character that a token stands for, if it stands for just one. Only ASCII is folded alike everywhere. */
function characterOf(token: string, ignoreCase: boolean): string | undefined {
  if (/^\\[!-/:-@[-`{-~]$/.test(token)) return token.slice(1);
  const plain = ignoreCase ? /^(?![.^$])[ -~]$/ : /^[^.^$\p{C}\ufffd]$/u;
  return plain.test(token) ? token : undefined;
}

const shortest = (strings: string[]): number => Math.min(...strings.map(({ length }) => length));

/** Takes the tokens of one alternative, and gives the rarest strings that it needs one of. [""] means none. */
function takeSequence(tokens: string[], ignoreCase: boolean): string[] {
  const needed: string[][] = [];
  let run = "";
  while (tokens.length > 0 && tokens[0] !== "|" && tokens[0] !== ")") {
    const token = tokens.shift() ?? "";
    const group = token.startsWith("(") ? takeAlternatives(tokens, ignoreCase) : undefined;
    const character = group ? undefined : characterOf(token, ignoreCase);
    let repeats = "";
    while (IS_REPEAT.test(tokens[0] ?? "")) repeats += tokens.shift();

    const isOptional = repeats !== "" && repeats !== "+" && !/^\{[1-9]\d*,?\d*\}$/.test(repeats);
    if (group && !isOptional) needed.push(group);
    if (character && !isOptional) run += character;
    if (!character || repeats) {
      needed.push([run]);
      run = "";
    }
  }
  return needed.reduce((best, each) => (shortest(each) > shortest(best) ? each : best), [run]);
}

/** Takes tokens up to and with the bracket that closes their group. */
function takeAlternatives(tokens: string[], ignoreCase: boolean): string[] {
  const strings = takeSequence(tokens, ignoreCase);
  while (tokens[0] === "|") {
    tokens.shift();
    strings.push(...takeSequence(tokens, ignoreCase));
  }
  tokens.shift();
  return strings;
}

/**
 * Fixed strings, one of which is on every line that a valid RE2 pattern matches.
 * They are far quicker to find, and leave few lines for the pattern itself.
 */
export function literalsOf(pattern: string): Literals {
  const ignoreCase = /\(\?[a-zA-Z]*i/.test(pattern);
  const quoted = pattern.replace(
    /\\Q(.*?)(?:\\E|$)|\\./gs,
    (whole, text?: string) => text?.replace(/[!-/:-@[-`{-~]/g, "\\$&") ?? whole,
  );
  const tokens = (quoted.match(TOKEN) ?? []).filter((token) => !ONLY_SETS_FLAGS.test(token));
  const anyOf = takeAlternatives(tokens, ignoreCase);
  return { anyOf: anyOf.includes("") ? [] : anyOf, ignoreCase };
}
