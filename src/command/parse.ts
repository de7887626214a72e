import { Failure } from "../common/failure.ts";
import { nearest, nearMiss } from "../common/names.ts";
import type { Typed } from "./find.ts";
import { takeValue, type Value } from "./values.ts";

export type FlagTable = Readonly<Record<string, { about: string; value?: Value }>>;
export type Parsed = { verb: "council" | "huddle"; topic: string; flags: Record<string, unknown> };

/** Phones turn two hyphens into a dash. */
const FLAG = /^\s*(--|[—–]-?|-)([a-z][a-z-]*)(?=[\s=:,]|[.!?]*(?:\s|$))[.,!?]*/i;
const FLAG_AHEAD = /(?<=\s)(?:--|[—–]-?)[a-z]/gi;
/** Flags are looked for only this near the end of a line, which keeps a long comment quick to read. */
const MAX_TAIL = 600;

type Run = { flags: Record<string, unknown>; rest: string };

/** Takes flags from the start of `text` for as long as there are any. */
function takeFlags(text: string, table: FlagTable, trailing: boolean): Run {
  const flags: Run["flags"] = {};
  let rest = text;
  for (let match = FLAG.exec(rest); match; match = FLAG.exec(rest)) {
    const name = (match[2] ?? "").toLowerCase();
    const after = rest.slice(match[0].length);
    const flag = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!flag) {
      const names = Object.keys(table);
      const alone = !trailing && match[1] !== "-" && (!after.trim() || FLAG.test(after));
      const meant = nearMiss(name, names) ?? (alone ? nearest(name, names) : undefined);
      // After a topic, a slip is taken for a flag only where a flag could stand: at the end, or before its value.
      const placed =
        !trailing ||
        FLAG.test(after) ||
        !after.trim() ||
        (!!meant && !!table[meant]?.value && !/\s/.test(after.trim()));
      if (meant && placed)
        throw new Failure(
          `There is no flag \`--${name}\`.`,
          `Did you mean \`--${meant}\`? If it is part of the topic, put it in backticks.`,
        );
      break;
    }
    const taken = flag.value ? takeValue(name, after, flag.value, trailing) : { value: true, rest: after };
    flags[name] = taken.value;
    rest = taken.rest;
  }
  return { flags, rest };
}

/** Splits off the flags with which a line ends. Flags with more of the sentence after them are topic. */
function takeTrailing(line: string, table: FlagTable): Run {
  const padded = ` ${line}`;
  for (const { index } of padded.matchAll(FLAG_AHEAD)) {
    const tail = padded.slice(index);
    // "Should we pass --debate?" asks about the flag.
    if (tail.length > MAX_TAIL || /[?？]\s*$/.test(tail)) continue;
    try {
      const { flags, rest } = takeFlags(tail, table, true);
      if (!rest.trim()) return { flags, rest: padded.slice(1, index).trimEnd() };
    } catch (error) {
      const words = tail.replace(/\s*,\s*/g, ",").split(/\s[-—–]{1,2}(?=[a-z])/i);
      if (words.every((flag) => flag.trim().split(/\s+/).length <= 2)) throw error;
    }
  }
  return { flags: {}, rest: line };
}

/** Flags may lead the topic, or end its first or its last line. The topic stays as typed. */
export function parseCommand({ verb, rest }: Typed, table: FlagTable): Parsed {
  const leading = takeFlags(rest, table, false);
  const flags = { ...(verb === "6hats" && { size: 1 }), ...leading.flags };
  const lines = leading.rest.trim().split("\n");
  for (const index of new Set([0, lines.length - 1])) {
    const trailing = takeTrailing(lines[index] ?? "", table);
    Object.assign(flags, trailing.flags);
    lines[index] = trailing.rest;
  }
  return { verb: verb === "council" ? verb : "huddle", topic: lines.join("\n").trim(), flags };
}
