import { fenceAfter, withoutComments } from "../common/text.ts";

/** The words that start a command. `6hats` is a huddle of one. */
export const VERBS = ["council", "huddle", "6hats"] as const;
export type Verb = (typeof VERBS)[number];

/** A command as it was typed: its first word, and all that follows it. */
export type Typed = { verb: Verb; rest: string };

const ANY_VERB = new RegExp(VERBS.join("|"), "i");
const COMMAND = new RegExp(String.raw`^[\s\u200e\u200f]*[/／](${ANY_VERB.source})(?:[:,.!?]+(?=\s|$)|(?=\s|$))`, "i");

const EARLIER_MAIL = /^(-{3,} ?Original Message|From: .*\n(Sent|Date): )/m;
/** Where a mail client's quoted message or signature begins. */
const MAIL_FOOTER = new RegExp(
  String.raw`^(On [^\n]{1,200}(\n[^\n]{0,200})?wrote:\s*$|-- ?$|_{20,}$|Sent from my )|${EARLIER_MAIL.source}`,
  "m",
);

/** The first command that starts a line outside fences, quotes and HTML comments. */
export function findCommand(body: string): Typed | undefined {
  if (!ANY_VERB.test(body)) return undefined;
  const lines = withoutComments(body).split("\n");
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    fence = fenceAfter(line, fence);
    const match = fence ? null : COMMAND.exec(line);
    if (!match) continue;
    // A command below this line is only being quoted from an earlier mail.
    if (EARLIER_MAIL.test(lines.slice(0, index).join("\n"))) return undefined;
    const rest = [line.slice(match[0].length), ...lines.slice(index + 1)].join("\n");
    const footer = rest.search(MAIL_FOOTER);
    return { verb: match[1]?.toLowerCase() as Verb, rest: footer > 0 ? rest.slice(0, footer) : rest };
  }
  return undefined;
}
