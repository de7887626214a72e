import * as z from "zod";
import { digest } from "../common/digest.ts";
import { type Block, md } from "../report/blocks.ts";
import { toText } from "../report/markdown.ts";

/** Stored entries must open in every later release. Add optional fields freely; any other change is a new format. */
const FORMAT = 1;
const MARKER = /^<!-- council-memory:(\d+) ([\w-]+) -->/;
const ID_LENGTH = 7;

/** `key` names the command that made it, so that it is made once. `url` is where it was said. */
const origin = z.object({ key: z.string(), by: z.string(), url: z.string() });

const entrySchema = z.discriminatedUnion("kind", [
  origin.extend({ kind: z.literal("rule"), text: z.string() }),
  origin.extend({ kind: z.literal("dismissal"), text: z.string(), title: z.string(), path: z.string() }),
  origin.extend({ kind: z.literal("forget"), target: z.string() }),
]);

/** One comment on the memory issue. */
export type Entry = z.infer<typeof entrySchema>;

export const entryId = ({ kind, key }: Entry): string => `${kind}-${digest(key).slice(0, ID_LENGTH)}`;

function readable(entry: Entry, date: string): Block[] {
  const signature = md`by ${entry.by} on ${date}, ${{ text: "here", url: entry.url }}`;
  if (entry.kind === "forget") return [md`**Forgotten:** ${{ code: entry.target }}, ${signature}.`];
  const id = { code: entryId(entry) };
  if (entry.kind === "rule") return [md`**Rule** ${id}, ${signature}:`, entry.text];
  return [md`**Dismissal** ${id}, ${signature}:`, md`*${entry.title}* in ${{ code: entry.path }}`, entry.text];
}

/** The marker holds the words exactly, since what people read below it has been made inert. */
export function writeEntry(entry: Entry, now: Date): string {
  const data = Buffer.from(JSON.stringify(entry)).toString("base64url");
  return `<!-- council-memory:${FORMAT} ${data} -->\n\n${toText(readable(entry, now.toISOString().slice(0, 10)))}`;
}

export const claimsToBeEntry = (body: string): boolean => MARKER.test(body);

/** Gives nothing for a comment that is no entry, or is in a format that this release does not know. */
export function parseEntry(body: string): Entry | undefined {
  const [, format, data = ""] = MARKER.exec(body) ?? [];
  if (Number(format) !== FORMAT) return undefined;
  try {
    return entrySchema.parse(JSON.parse(Buffer.from(data, "base64url").toString()));
  } catch {
    return undefined;
  }
}
