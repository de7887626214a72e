import { Failure } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import { nearest, slug } from "../common/names.ts";

/** How to read what follows a flag. With `most` it is a list. */
export type Value = { hint: string; most?: number; names?: readonly string[]; range?: readonly [number, number] };

const QUOTED = /^["“”„'‘]([^"“”'‘’\n]*)["“”'’]/;
const WORD = /^(?![-—–]{1,2}[a-z])[^\s,，、;]+/i;
const COMMA = /^[^\S\n]*[,，、;][^\S\n]*(and )?/;
const SPACE = /^[^\S\n]+(and |& )?/;
/** A name of a few words, which the comma after it shows to be one item. */
const PHRASE = /^(?![-—–])[^\s,]+( (?![-—–])[^\s,]+){1,3}(?=,)/;
const UP_TO_NEXT_FLAG = /^((?:(?!\s[-—–]{1,2}[a-z]).)+)/i;

/** Items, and the text that is left after them. */
type Taken = { items: string[]; rest: string };

const lettersOf = (name: string): string => slug(name).replaceAll("-", "");

const exact = (typed: string, names: readonly string[]): string | undefined =>
  names.find((name) => lettersOf(name) === lettersOf(typed));

/** The one name that has a word which starts like this. */
function abbreviated(typed: string, names: readonly string[]): string | undefined {
  const start = slug(typed);
  const matching = names.filter((name) => `-${name}`.includes(`-${start}`));
  return start.length > 2 && matching.length === 1 ? matching[0] : undefined;
}

function nameFrom(typed: string, flag: string, names: readonly string[]): string {
  const name = exact(typed, names) ?? exact(typed.replace(/[ -]hat$/i, ""), names) ?? abbreviated(typed, names);
  if (name) return name;
  throw new Failure(
    `\`--${flag}\` does not know "${typed.slice(0, 60)}".`,
    `Did you mean \`${nearest(typed, names)}\`? The choices are ${names.join(", ")}.`,
  );
}

const exampleOf = (flag: string, { hint }: Value): string => `Type it like \`--${flag} ${hint}\`.`;

function valueFrom(typed: string, flag: string, value: Value): string | number {
  const { most, names, range } = value;
  if (!range) return names ? nameFrom(typed, flag, names) : typed;
  const [low, high] = range;
  const number = Number(/^#?(\d+)\.?$/.exec(typed)?.[1]);
  if (number >= low && number <= high) return number;
  const wanted = most ? "numbers" : `a number from ${low} to ${high}`;
  throw new Failure(`\`--${flag}\` takes ${wanted}, not "${typed.slice(0, 60)}".`, exampleOf(flag, value));
}

/** The item with which `text` starts: a name of several words where that is plain, or else one word. */
function firstItem(text: string, { names, range }: Value): string | undefined {
  const word = WORD.exec(text)?.[0];
  if (!names) return range ? word : (PHRASE.exec(text)?.[0] ?? word);
  const twoWords = /^[^\s,]+ [^\s,]+/.exec(text)?.[0];
  return twoWords && exact(twoWords.replace(/ hat$/i, ""), names) ? twoWords : word;
}

/** Without commas, a list goes on only while the words are plainly its own. */
function plainlyBelongs(item: string, { names = [], range }: Value): boolean {
  return range ? /^#?\d+$/.test(item) : exact(item, names) !== undefined;
}

/** Takes items one by one. Once a list has used a comma, a mere space ends it. */
function takeList(text: string, value: Value): Taken {
  const first = firstItem(text, value);
  if (!first) return { items: [], rest: text };
  const items = [first];
  let rest = text.slice(first.length);
  let usesCommas = false;
  while (value.most) {
    const comma = COMMA.exec(rest);
    const separator = comma ?? SPACE.exec(rest);
    if (!separator) break;
    const ahead = rest.slice(separator[0].length);
    const item = firstItem(ahead, value);
    if (!item) break;
    if (!comma && (usesCommas || !plainlyBelongs(item, value))) break;
    if (comma) usesCommas = true;
    items.push(item);
    rest = ahead.slice(item.length);
  }
  return { items, rest: rest.replace(/^[,:]/, "") };
}

/** A list in quotes is taken whole. So is a list of free words at the end of a line, where no topic can follow. */
function takeItems(text: string, value: Value, endsLine: boolean): Taken {
  const isFreeList = value.most && !value.names && !value.range;
  const whole = QUOTED.exec(text) ?? (endsLine && isFreeList ? UP_TO_NEXT_FLAG.exec(text) : null);
  if (!whole) return takeList(text, value);
  const items = (whole[1] ?? "").split(/[,，、;]/).map((item) => item.trim());
  return { items: items.filter(Boolean), rest: text.slice(whole[0].length) };
}

/** Reads a flag's value from the start of `text`. */
export function takeValue(
  flag: string,
  text: string,
  value: Value,
  endsLine: boolean,
): { value: unknown; rest: string } {
  const { items, rest } = takeItems(text.replace(/^[^\S\n]*[=:]?[^\S\n]*/, ""), value, endsLine);
  if (items.length === 0) throw new Failure(`\`--${flag}\` needs a value.`, exampleOf(flag, value));
  const values = unique(items.map((item) => valueFrom(item, flag, value)));
  const most = value.most ?? 1;
  if (values.length > most) throw new Failure(`\`--${flag}\` takes at most ${most}.`, exampleOf(flag, value));
  return { value: value.most ? values : values[0], rest };
}
