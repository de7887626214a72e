import { fenceAfter, visible } from "../common/text.ts";

/** A command as it was typed: its first word, and all that follows it. */
export type Typed = { verb: "council" | "huddle" | "6hats"; rest: string };

const COMMAND = /^[\s\u200e\u200f]*[/／](council|huddle|6hats)(?:[:,.!?]+(?=\s|$)|(?=\s|$))/i;

/** Where a mail client's quoted message or signature begins. */
const MAIL =
  /^(On [^\n]{1,200}(\n[^\n]{0,200})?wrote:\s*$|-- ?$|-{3,} ?Original Message|_{20,}$|Sent from my |From: .*\n(Sent|Date): )/m;

/** The first command that starts a line outside fences, quotes and HTML comments. */
export function findCommand(body: string): Typed | undefined {
  if (!/council|huddle|6hats/i.test(body)) return undefined;
  const lines = visible(body).split("\n");
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    fence = fenceAfter(line, fence);
    const match = !fence && COMMAND.exec(line);
    if (!match) continue;
    // A command below this line is only being quoted from an earlier mail.
    if (/^(-{3,} ?Original Message|From: .*\n(Sent|Date): )/m.test(lines.slice(0, index).join("\n"))) return undefined;
    const rest = [line.slice(match[0].length), ...lines.slice(index + 1)].join("\n");
    const mail = rest.search(MAIL);
    return { verb: match[1]?.toLowerCase() as Typed["verb"], rest: mail > 0 ? rest.slice(0, mail) : rest };
  }
  return undefined;
}

/** `help` or `cancel`, when the word is alone on the command's line. */
export const wordOf = ({ rest }: Typed): "help" | "cancel" | undefined =>
  /^[^\S\n]*[-—–]*(help|cancel)[.!?]*[^\S\n]*(\n|$)/i.exec(rest)?.[1]?.toLowerCase() as "help" | "cancel" | undefined;
