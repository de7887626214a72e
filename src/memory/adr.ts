import { posix } from "node:path";
import { groupBy } from "../common/lists.ts";
import { slug } from "../common/names.ts";
import { isTitle, itemsIn, outlineOf, type Section, sectionOf } from "./outline.ts";
import type { Remembered } from "./remembered.ts";

export type AdrFile = { path: string; text: string; url: string };

const NOT_A_RECORD = /^(readme|index|(0+|x+|n+)?[-_]?(adr[-_])?(0+[-_])?template[\w-]*)\./i;
// adr-tools spells it "superceded".
const NOT_IN_FORCE = /^[\W\d]*(propos|draft|reject|deprecat|withdrawn|obsolete|abandoned|retired|super[sc]eded)/i;
const IN_FORCE = /^[\W\d]*(accept|approv|adopt|decided|active)/i;
const REPLACED = /(?<!(partly|partially|part|not) )\b(super[sc]eded|replaced) by/i;
const REPLACES = /\b(?:super[sc]edes|replaces)\b\D{0,20}(\d+)/gi;
const STATUS_LINE = /^[\s*_|>#-]{0,8}status(?:[\s*_]{0,4}[:|]|\*\*$)[\s*_]{0,8}(.*)$/im;
const FRONT_TITLE = /^title: *["']?(.*?)["']?\s*$/m;

export const isAdr = (path: string): boolean =>
  /\.(md|mdx|markdown)$/i.test(path) && !NOT_A_RECORD.test(posix.basename(path));

/** `adr-7` for `0007-use-queues.md` and `ADR-007.md`. */
function shortId(path: string): string | undefined {
  const number = /^(?:adr[-_ ]?)?(\d+)/i.exec(posix.basename(path))?.[1];
  return number === undefined ? undefined : `adr-${Number(number)}`;
}

/** Nygard's form has a section for it. Others have a line, in the front matter, a list or a table. */
const statusIn = (outline: Section[], text: string): string =>
  sectionOf(outline, /^status$/i) || STATUS_LINE.exec(text)?.[1] || "";

/** A status can be a history, with the old word struck out or a line for each step. The last step counts. */
function isInForce(status: string): boolean {
  const steps = status.replace(/~~.*?~~/g, "").split("\n");
  const last = steps.findLast((step) => NOT_IN_FORCE.test(step) || IN_FORCE.test(step)) ?? "";
  return !NOT_IN_FORCE.test(last) && !REPLACED.test(status);
}

function parseAdr({ path, text, url }: AdrFile, id: string): Remembered | undefined {
  const outline = outlineOf(text);
  const status = statusIn(outline, text);
  if (!isInForce(status)) return undefined;
  const heading = outline.find(({ heading, level }, index) => isTitle(heading, level, index));
  const decision = sectionOf(outline, /^(the )?decisions?( outcome)?$/i);
  return {
    id,
    kind: "decision",
    title: heading?.heading || FRONT_TITLE.exec(text)?.[1] || posix.basename(path),
    text: decision || outline.map(({ body }) => body).join("\n\n") || text,
    url,
    path,
    dissent: itemsIn(sectionOf(outline, /^dissent/i)),
    reopen: itemsIn(sectionOf(outline, /reopen|revisit/i)),
    options: sectionOf(outline, /options|alternatives/i),
    supersedes: [...status.matchAll(REPLACES)].map(([, number]) => `adr-${Number(number)}`),
  };
}

/** The records that are in force. One with no status is. */
export function parseAdrs(files: AdrFile[]): Remembered[] {
  const byShortId = groupBy(files, ({ path }) => shortId(path));
  return files.flatMap((file) => {
    const short = shortId(file.path);
    const id = short && byShortId.get(short)?.length === 1 ? short : `adr-${slug(file.path)}`;
    return parseAdr(file, id) ?? [];
  });
}
