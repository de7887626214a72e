import { copiesOf, uniqueAmong } from "./secrets/copies.ts";
import { embeddedSecrets, manifestSecrets } from "./secrets/embedded.ts";
import { namedSecrets } from "./secrets/named.ts";
import { lineBefore, opensText, type Span, type Syntax, syntaxOf } from "./secrets/place.ts";
import { privateKeys } from "./secrets/private-keys.ts";
import { isRandom } from "./secrets/values.ts";
import { vendorSecrets } from "./secrets/vendors.ts";
import { mapStrings, stringsIn } from "./text.ts";

export const MASK = "[masked secret]";

/** A text with its secrets masked. It has as many lines as before, and `lines` numbers the masked ones from 1. */
export type MaskedText = { text: string; lines: number[] };

function findSecrets(text: string, syntax: Syntax): Span[] {
  // A name in source can have a token's form, as `SG.client.send` has SendGrid's.
  const isToken = ({ from, to }: Span): boolean =>
    syntax !== "source" || isRandom(text.slice(from, to)) || opensText(lineBefore(text, from));
  return [
    ...vendorSecrets(text).filter(isToken),
    ...privateKeys(text),
    ...embeddedSecrets(text),
    ...manifestSecrets(text),
    ...namedSecrets(text, syntax),
  ];
}

/** No span holds a line end, so the lines keep their numbers. */
function maskSpans(text: string, spans: Span[]): MaskedText {
  const pieces: string[] = [];
  const lines = new Set<number>();
  let line = 1;
  let done = 0;
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    if (from >= done) {
      const kept = text.slice(done, from);
      pieces.push(kept, MASK);
      line += kept.split("\n").length - 1;
      lines.add(line);
    }
    done = Math.max(done, to);
  }
  return { text: pieces.join("") + text.slice(done), lines: [...lines] };
}

/** Masks each secret where it was found, and a random one wherever else it stands in any of the texts. */
function maskTogether(texts: string[], syntax: Syntax): MaskedText[] {
  const found = texts.map((text) => ({ text, spans: findSecrets(text, syntax) }));
  const unique = uniqueAmong(found.flatMap(({ text, spans }) => spans.map(({ from, to }) => text.slice(from, to))));
  return found.map(({ text, spans }) => maskSpans(text, spans.concat(copiesOf(unique, text, syntax))));
}

/** Masks versions or pieces of one file alike, such as the whole file and the two sides of its diff. */
export const maskVersions = (path: string, texts: string[]): MaskedText[] => maskTogether(texts, syntaxOf(path));

export const maskFile = (path: string, text: string): MaskedText => maskVersions(path, [text])[0] as MaskedText;

/** Masks every string of some plain data, as prose: what people and models wrote, or a line for the log. */
export function masked<T>(value: T): T {
  const texts = stringsIn(value);
  // One look at all of it is far quicker than one for each string, and mostly finds nothing.
  if (findSecrets(texts.join("\n"), "prose").length === 0) return value;
  const safe = new Map(maskTogether(texts, "prose").map(({ text }, index) => [texts[index], text]));
  return mapStrings(value, (text) => safe.get(text) ?? text);
}
