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

const exact = (typed: string, names: readonly string[]): string | undefined =>
  names.find((name) => slug(name).replaceAll("-", "") === slug(typed).replaceAll("-", ""));

function resolve(typed: string, flag: string, names: readonly string[]): string {
  const partial = names.filter((name) => slug(typed).length > 2 && `-${name}`.includes(`-${slug(typed)}`));
  const name =
    exact(typed, names) ??
    exact(typed.replace(/[ -]hat$/i, ""), names) ??
    (partial.length === 1 ? partial[0] : undefined);
  if (name) return name;
  throw new Failure(
    `\`--${flag}\` does not know "${typed.slice(0, 60)}".`,
    `Did you mean \`${nearest(typed, names)}\`? The choices are ${names.join(", ")}.`,
  );
}

/** Takes the items at the start of `text`, and gives the text that is left. */
function takeItems(text: string, { most, names, range }: Value, toLineEnd: boolean): { items: string[]; rest: string } {
  const quoted =
    QUOTED.exec(text) ?? (toLineEnd && most && !names && !range ? /^((?:(?!\s[-—–]{1,2}[a-z]).)+)/i.exec(text) : null);
  if (quoted)
    return {
      items: (quoted[1] ?? "")
        .split(/[,，、;]/)
        .map((item) => item.trim())
        .filter(Boolean),
      rest: text.slice(quoted[0].length),
    };

  const items: string[] = [];
  let rest = text;
  let commas = false;
  for (let ahead = text; ; ) {
    const twoWords = /^[^\s,]+ [^\s,]+/.exec(ahead)?.[0];
    const phrase = names
      ? twoWords && exact(twoWords.replace(/ hat$/i, ""), names) && twoWords
      : !range && PHRASE.exec(ahead)?.[0];
    const item = phrase || WORD.exec(ahead)?.[0];
    // Without commas, a list goes on only while the words are plainly its own.
    const belongs = !!item && (range ? /^#?\d+$/.test(item) : !!names && !!exact(item, names));
    if (!item || (items.length > 0 && !COMMA.test(rest) && (commas || !belongs))) break;
    items.push(item);
    commas ||= items.length > 1 && COMMA.test(rest);
    rest = ahead.slice(item.length);
    const separator = most && (COMMA.exec(rest) ?? SPACE.exec(rest));
    if (!separator) break;
    ahead = rest.slice(separator[0].length);
  }
  return { items, rest: rest.replace(/^[,:]/, "") };
}

/** Reads a flag's value from the start of `text`. */
export function takeValue(
  flag: string,
  text: string,
  value: Value,
  toLineEnd: boolean,
): { value: unknown; rest: string } {
  const { hint, most, names, range } = value;
  const { items, rest } = takeItems(text.replace(/^[^\S\n]*[=:]?[^\S\n]*/, ""), value, toLineEnd);
  const example = `Type it like \`--${flag} ${hint}\`.`;
  if (items.length === 0) throw new Failure(`\`--${flag}\` needs a value.`, example);
  const values = unique(
    items.map((item) => {
      if (!range) return names ? resolve(item, flag, names) : item;
      const number = Number(/^#?(\d+)\.?$/.exec(item)?.[1]);
      if (number >= range[0] && number <= range[1]) return number;
      throw new Failure(
        `\`--${flag}\` takes ${most ? "numbers" : `a number from ${range[0]} to ${range[1]}`}, not "${item.slice(0, 60)}".`,
        example,
      );
    }),
  );
  if (values.length > (most ?? 1)) throw new Failure(`\`--${flag}\` takes at most ${most ?? 1}.`, example);
  return { value: most ? values : values[0], rest };
}
