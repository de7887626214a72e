/**
 * Stands where a run's seal goes in each of our tags. Others' text can look like a tag, but cannot know the seal.
 * It is a Unicode noncharacter, so no real text needs it.
 */
const SEAL_SLOT = "\ufdd1";

type Attributes = Record<string, string | number | undefined>;

/** Others' text, unable to ask for the seal. */
export const withoutSeal = (text: string): string => text.replaceAll(SEAL_SLOT, "\\u{fdd1}");

/** A prompt as it is sent. */
export const withSeal = (prompt: string, seal: string): string => prompt.replaceAll(SEAL_SLOT, `:${seal}`);

/** A tag's name, for naming it in our own instructions. */
export const sealed = (name: string): string => name + SEAL_SLOT;

function opening(name: string, attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const pairs = given.map(([key, value]) => `${key}=${withoutSeal(JSON.stringify(String(value)))}`);
  return [sealed(name), ...pairs].join(" ");
}

/** Others' text, exactly as it is, inside an element of a prompt. Empty text gives nothing. */
export const tagged = (name: string, text: string, attributes: Attributes = {}): string =>
  grouped(name, [withoutSeal(text)], attributes);

/** An element around other elements. Each piece must come from `tagged`, or be our own words. */
export function grouped(name: string, pieces: string[], attributes: Attributes = {}): string {
  const inside = pieces.filter((piece) => piece.trim()).join("\n");
  return inside && `<${opening(name, attributes)}>\n${inside}\n</${sealed(name)}>`;
}

export const emptyTag = (name: string, attributes: Attributes): string => `<${opening(name, attributes)}/>`;

/** The pieces of a prompt that apply, as paragraphs. */
export const paragraphs = (...pieces: (string | false | undefined)[]): string => pieces.filter(Boolean).join("\n\n");
