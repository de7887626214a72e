import { council } from "./council/council.ts";
import { decided } from "./decided/decided.ts";
import type { FlagName, Flags } from "./flags.ts";
import { huddle } from "./huddle/huddle.ts";
import { mergeOrder } from "./merge-order/merge-order.ts";
import type { Run } from "./mode.ts";
import { plain } from "./plain/plain.ts";
import { reply } from "./reply/reply.ts";
import { team } from "./team/team.ts";
import { METHODS, refuseThinking } from "./think/methods.ts";
import { think } from "./think/think.ts";

export type Place = "pull request" | "issue" | "review thread" | "checkout";

export type Mode<Name = ModeName> = {
  /** Records store it, so it never changes. */
  name: Name;
  title: string;
  verb: "council" | "huddle";
  /** Any of these flags selects it. The first row that fits wins. */
  by: FlagName[];
  accepts: FlagName[];
  /** A row for one place is passed over elsewhere. */
  onlyIn?: Place;
  /** It reviews the change, so its verdict says what was read and what is still open. */
  reviews?: boolean;
  /** It keeps one current review of a pull request: it reads only what is new, and replaces its last. */
  rolling?: boolean;
  /** Its answer is about another verdict, and is never itself the conversation's last verdict. */
  aside?: boolean;
  /** It is given the last verdict of any mode, and not only of one that reviews. */
  retells?: boolean;
  /** What to type instead, when the command makes no sense. */
  refuse?(flags: Flags, topic: string, place: Place): string | undefined;
  /** For help and the docs: a situation, and what to type in it. */
  uses: [situation: string, command: string][];
  run: Run;
};

function refuseSeating({ seats, deep }: Flags): string | undefined {
  if (seats?.length === 1) return "A council has two to five seats. Type `/council --seats reviewer,skeptic`.";
  if (!seats || !deep || seats.includes(deep)) return undefined;
  return `\`--deep\` promotes a seated persona. Type \`/council --seats ${[...seats.slice(0, 4), deep]} --deep ${deep}\`.`;
}

function refuseHuddle({ size, lenses, mode }: Flags): string | undefined {
  if (size && lenses && lenses.length > size)
    return `That is ${lenses.length} lenses for ${size} seats. Type \`--size ${lenses.length}\`, or leave it out.`;
  const seats = size ?? lenses?.length;
  if (!mode || seats === undefined || (mode === "solo") === (seats === 1)) return undefined;
  return "Solo has one seat, and the other modes two or more. Type `/6hats`, or `/huddle --size 3 --mode team`.";
}

const MERGE_ORDER_ELSEWHERE: Partial<Record<Place, string>> = {
  checkout: "Type `council huddle --prs --on URL`, with the URL of an issue.",
  "pull request": "Open an issue and type `/huddle --prs` there.",
  "review thread": "Open an issue and type `/huddle --prs` there.",
};

const row = <const Name extends string>(mode: Mode<Name>): Mode<Name> => mode;

const ROWS = [
  row({
    name: "think",
    title: "Council",
    verb: "council",
    by: ["think", ...(Object.keys(METHODS) as FlagName[])],
    accepts: ["size", "team", "stress", "debate"],
    reviews: true,
    refuse: (flags) => refuseThinking(flags) || undefined,
    uses: [["A hard question: ideas, a plan, a checked answer", "/council --think <question>"]],
    run: think,
  }),
  row({
    name: "team",
    title: "Council team",
    verb: "council",
    by: ["team"],
    accepts: [],
    reviews: true,
    uses: [["Something must be found out in the code", "/council --team <task>"]],
    run: team,
  }),
  row({
    name: "decided",
    title: "Decision",
    verb: "council",
    by: ["decided"],
    accepts: [],
    refuse: (_, topic, place) =>
      place === "issue" && topic
        ? undefined
        : "Type `/council --decided <what and why>` on the issue where the decision was discussed.",
    uses: [["You have decided, and want a record", "/council --decided <what and why>"]],
    run: decided,
  }),
  row({
    name: "plain",
    title: "In plain words",
    verb: "council",
    by: ["plain"],
    aside: true,
    retells: true,
    accepts: [],
    refuse: (_flags, _topic, place) =>
      place === "checkout" ? "`--plain` retells a posted verdict. Type `council --plain --on URL`." : undefined,
    uses: [["The verdict is for someone who is not an engineer", "/council --plain"]],
    run: plain,
  }),
  row({
    name: "reply",
    title: "Council",
    verb: "council",
    by: [],
    accepts: ["seats", "deep"],
    onlyIn: "review thread",
    aside: true,
    uses: [["You doubt a finding (type this in its thread)", "/council <question>"]],
    run: reply,
  }),
  row({
    name: "council",
    title: "Council",
    verb: "council",
    by: [],
    accepts: ["debate", "seats", "deep", "effort", "full"],
    reviews: true,
    rolling: true,
    refuse: refuseSeating,
    uses: [
      ["A pull request needs a review", "/council"],
      ["A choice to make, and you want it argued", "/council --debate <X or Y?>"],
    ],
    run: council,
  }),
  row({
    name: "prs",
    title: "Pull request huddle",
    verb: "huddle",
    by: ["prs", "yes", "skip"],
    accepts: [],
    refuse: (_flags, _topic, place) => MERGE_ORDER_ELSEWHERE[place],
    uses: [["Open pull requests collide (type this on an issue)", "/huddle --prs"]],
    run: mergeOrder,
  }),
  row({
    name: "huddle",
    title: "Huddle",
    verb: "huddle",
    by: [],
    accepts: ["size", "hats", "lenses", "mode", "full"],
    reviews: true,
    refuse: refuseHuddle,
    uses: [["A decision needs looking at from every side", "/huddle <topic>"]],
    run: huddle,
  }),
];

export type ModeName = (typeof ROWS)[number]["name"];
export const MODES: Mode[] = ROWS;
