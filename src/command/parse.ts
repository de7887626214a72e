import { Failure } from "../common/failure.ts";
import { nearMiss } from "../common/names.ts";
import type { Typed } from "./find.ts";
import { takeValue, type Value } from "./values.ts";

export type FlagTable = Readonly<Record<string, { about: string; value?: Value }>>;
export type Parsed = { verb: "council" | "huddle"; topic: string; flags: Record<string, unknown> };

/** Phones turn two hyphens into a dash. */
const FLAG = /^\s*(?:--|[—–]-?|-)([a-z][a-z-]*)(?=[\s=:,]|[.!?]*(?:\s|$))[.,!?]*/i;
const FLAG_AHEAD = /(?<=\s)(?:--|[—–]-?)[a-z]/gi;
/** Flags are looked for only this near the end of a line, which keeps a long comment quick to read. */
const MAX_TAIL = 600;

/** An option as any program takes it, with or without a value. A dash before plain words is only punctuation. */
const OPTION_NAME = /--[a-z][\w.-]*|-[a-z]\b|[—–]-?[a-z][\w.-]*(?==|\s*$|\s+[-—–])/i;
const OPTION_VALUE = /(?:[=:]\s*|\s+(?![-—–]))(?:"[^"]*"|'[^']*'|\S*[^\s?？])/;
const OPTION = new RegExp(`^(${OPTION_NAME.source})(?:${OPTION_VALUE.source})?[=:]?(?:\\s+|$)`, "i");

/** Flags, and the text that is left without them. */
type Taken = { flags: Record<string, unknown>; rest: string };
type Position = "leading" | "trailing";

function noSuchFlag(name: string, meant: string | undefined): Failure {
  const hint = meant
    ? `Did you mean \`--${meant}\`?`
    : "`/council help` lists the flags, and settings go in `.github/council.yml`.";
  return new Failure(
    `There is no flag \`--${name.slice(0, 60)}\`.`,
    `${hint} If it is part of the topic, put it in backticks.`,
  );
}

/** After a topic, a slip is taken for a flag only where a flag could stand: at the end, or before its value. */
function endsLikeFlag(after: string, takesValue: boolean): boolean {
  const words = after.trim();
  return !words || FLAG.test(after) || (takesValue && !/\s/.test(words));
}

/** The flag that an unknown name was meant to be, if it is a slip and not a word of the topic. */
function slipFor(name: string, after: string, table: FlagTable, position: Position): string | undefined {
  const meant = nearMiss(name, Object.keys(table));
  if (!meant) return undefined;
  return position === "leading" || endsLikeFlag(after, !!table[meant]?.value) ? meant : undefined;
}

/** Takes flags from the start of `text` for as long as there are any. */
function takeFlags(text: string, table: FlagTable, position: Position): Taken {
  const flags: Taken["flags"] = {};
  let rest = text;
  for (let match = FLAG.exec(rest); match; match = FLAG.exec(rest)) {
    const name = (match[1] ?? "").toLowerCase();
    const after = rest.slice(match[0].length);
    if (!Object.hasOwn(table, name)) {
      const meant = slipFor(name, after, table, position);
      if (meant) throw noSuchFlag(name, meant);
      break;
    }
    const value = table[name]?.value;
    const taken = value ? takeValue(name, after, value, position === "trailing") : { value: true, rest: after };
    flags[name] = taken.value;
    rest = taken.rest;
  }
  return { flags, rest };
}

/** Whether each flag in `tail` has at most one word after it, so that it cannot be a sentence. */
function isOnlyFlags(tail: string): boolean {
  const flags = tail.replace(/\s*,\s*/g, ",").split(/\s[-—–]{1,2}(?=[a-z])/i);
  return flags.every((flag) => flag.trim().split(/\s+/).length <= 2);
}

/** Splits off the flags with which a line ends. Flags with more of the sentence after them are topic. */
function takeTrailing(line: string, table: FlagTable): Taken {
  // "Should we pass --debate?" asks about the flag.
  if (/[?？]$/.test(line.trimEnd())) return { flags: {}, rest: line };
  const padded = ` ${line}`;
  for (const { index } of padded.matchAll(FLAG_AHEAD)) {
    const tail = padded.slice(index);
    if (tail.length > MAX_TAIL) continue;
    try {
      const { flags, rest } = takeFlags(tail, table, "trailing");
      if (!rest.trim()) return { flags, rest: padded.slice(1, index).trimEnd() };
    } catch (error) {
      if (isOnlyFlags(tail)) throw error;
    }
  }
  return { flags: {}, rest: line };
}

/** The name of the first option, if the line is nothing but options. Nobody means such a line as a topic. */
function strayOption(line: string): string | undefined {
  const names: string[] = [];
  let rest = line.trim();
  while (rest) {
    const match = OPTION.exec(rest);
    if (!match) return undefined;
    names.push(match[1] ?? "");
    rest = rest.slice(match[0].length);
  }
  return names[0]?.replace(/^[-—–]+/, "");
}

/** Flags may lead the topic, or end its first or its last line. The topic stays as typed. */
export function parseCommand({ verb, rest }: Typed, table: FlagTable): Parsed {
  const leading = takeFlags(rest, table, "leading");
  const flags = { ...(verb === "6hats" && { size: 1 }), ...leading.flags };
  const lines = leading.rest.trim().split("\n");
  for (const index of new Set([0, lines.length - 1])) {
    const trailing = takeTrailing(lines[index] ?? "", table);
    Object.assign(flags, trailing.flags);
    lines[index] = trailing.rest;
  }
  const stray = strayOption(lines[0] ?? "");
  if (stray) throw noSuchFlag(stray, nearMiss(stray, Object.keys(table)));
  return { verb: verb === "council" ? verb : "huddle", topic: lines.join("\n").trim(), flags };
}
