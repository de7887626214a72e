/** Others' text inside a named element of a prompt, which the text cannot close. Empty text gives nothing. */
export function tagged(
  name: string,
  text: string,
  attributes: Record<string, string | number | undefined> = {},
): string {
  if (!text.trim()) return "";
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const open = [
    name,
    ...given.map(([key, value]) => `${key}=${JSON.stringify(String(value)).replaceAll("<", "‹")}`),
  ].join(" ");
  return `<${open}>\n${text.replace(new RegExp(`</(?=${name}\\b)`, "gi"), "<\\/")}\n</${name}>`;
}

/** The pieces of a prompt that apply, as paragraphs. */
export const paragraphs = (...pieces: (string | false | undefined)[]): string => pieces.filter(Boolean).join("\n\n");
