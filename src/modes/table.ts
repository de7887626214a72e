import { council } from "./council/council.ts";
import { decided } from "./decided/decided.ts";
import { HATS } from "./huddle/hats.ts";
import { huddle } from "./huddle/huddle.ts";
import { prs } from "./merge-order/merge-order.ts";
import { EFFORTS, type Flags, type Run } from "./mode.ts";
import { plain } from "./plain/plain.ts";
import { reply } from "./reply/reply.ts";
import { team } from "./team/team.ts";
import { METHODS, refuseThinking } from "./think/methods.ts";
import { think } from "./think/think.ts";

export type Place = "pull request" | "issue" | "review thread" | "checkout";

export type Mode = {
  name: string;
  title: string;
  verb: "council" | "huddle";
  /** Any of these flags selects it. The first row that fits wins. */
  by: (keyof Flags)[];
  accepts: (keyof Flags)[];
  /** A row for one place is passed over elsewhere. */
  onlyIn?: Place;
  /** It reviews the change, so its verdict says what was read and what is still open. */
  reviews?: boolean;
  /** It keeps one current review of a pull request: it reads only what is new, and replaces its last. */
  rolling?: boolean;
  /** What to type instead, when the command makes no sense. */
  refuse?(flags: Flags, topic: string, place: Place): string | false | undefined;
  /** For help and the docs: a situation, and what to type in it. */
  uses: [situation: string, command: string][];
  run: Run;
};

export const MODES: Mode[] = [
  {
    name: "think",
    title: "Council",
    verb: "council",
    by: ["think", ...(Object.keys(METHODS) as (keyof Flags)[])],
    accepts: ["size", "team", "stress", "debate"],
    reviews: true,
    refuse: refuseThinking,
    uses: [["A hard question: ideas, a plan, a checked answer", "/council --think <question>"]],
    run: think,
  },
  {
    name: "team",
    title: "Council team",
    verb: "council",
    by: ["team"],
    accepts: [],
    reviews: true,
    uses: [["Something must be found out in the code", "/council --team <task>"]],
    run: team,
  },
  {
    name: "decided",
    title: "Decision",
    verb: "council",
    by: ["decided"],
    accepts: [],
    refuse: (_, topic, place) =>
      (place !== "issue" || !topic) &&
      "Type `/council --decided <what and why>` on the issue where the decision was discussed.",
    uses: [["You have decided, and want a record", "/council --decided <what and why>"]],
    run: decided,
  },
  {
    name: "plain",
    title: "In plain words",
    verb: "council",
    by: ["plain"],
    accepts: [],
    refuse: (_flags, _topic, place) =>
      place === "checkout" && "`--plain` retells a posted verdict. Type `council --plain --on URL`.",
    uses: [["The verdict is for someone who is not an engineer", "/council --plain"]],
    run: plain,
  },
  {
    name: "reply",
    title: "Council",
    verb: "council",
    by: [],
    accepts: ["seats", "deep"],
    onlyIn: "review thread",
    uses: [["You doubt a finding (type this in its thread)", "/council <question>"]],
    run: reply,
  },
  {
    name: "council",
    title: "Council",
    verb: "council",
    by: [],
    accepts: ["debate", "seats", "deep", "effort", "full"],
    reviews: true,
    rolling: true,
    refuse: ({ seats, deep }) =>
      seats?.length === 1
        ? "A council has two to five seats. Type `/council --seats reviewer,skeptic`."
        : deep &&
          seats &&
          !seats.includes(deep) &&
          `\`--deep\` promotes a seated persona. Type \`/council --seats ${[...seats.slice(0, 4), deep]} --deep ${deep}\`.`,
    uses: [
      ["A pull request needs a review", "/council"],
      ["A choice to make, and you want it argued", "/council --debate <X or Y?>"],
    ],
    run: council,
  },
  {
    name: "prs",
    title: "Pull request huddle",
    verb: "huddle",
    by: ["prs", "yes", "skip"],
    accepts: [],
    refuse: (_flags, _topic, place) =>
      place !== "issue" &&
      (place === "checkout"
        ? "Type `council huddle --prs --on URL`, with the URL of an issue."
        : "Open an issue and type `/huddle --prs` there."),
    uses: [["Open pull requests collide (type this on an issue)", "/huddle --prs"]],
    run: prs,
  },
  {
    name: "huddle",
    title: "Huddle",
    verb: "huddle",
    by: [],
    accepts: ["size", "hats", "lenses", "mode", "full"],
    reviews: true,
    refuse({ size, lenses, mode }) {
      if (size && lenses && lenses.length > size)
        return `That is ${lenses.length} lenses for ${size} seats. Type \`--size ${lenses.length}\`, or leave it out.`;
      const seats = size ?? lenses?.length;
      return (
        mode &&
        seats !== undefined &&
        (mode === "solo") !== (seats === 1) &&
        "Solo has one seat, and the other modes two or more. Type `/6hats`, or `/huddle --size 3 --mode team`."
      );
    },
    uses: [["A decision needs looking at from every side", "/huddle <topic>"]],
    run: huddle,
  },
];

/** Every flag there is. `value` says how to read what follows it. */
export const flagsFor = (personas: string[]) =>
  ({
    debate: { about: "Up to two rounds of argument after the blind one" },
    seats: { about: "Seat these personas", value: { hint: "a,b,c", most: 5, names: personas } },
    deep: { about: "Give this seat the deep model", value: { hint: "seat", names: personas } },
    effort: { about: "How much to spend on this review", value: { hint: "quick|standard|thorough", names: EFFORTS } },
    full: { about: "Read the whole change again, not only what is new" },
    decided: { about: "Record a decision on an issue" },
    team: { about: "A lead splits an investigation among members; with --brainstorm, they build on each other" },
    plain: { about: "Retell the last verdict without jargon" },
    think: { about: "Choose one of the five methods below, or a chain of them" },
    brainstorm: { about: "Ideas from perspectives that clash" },
    solve: { about: "Independent solvers, and an audit of their answers" },
    decompose: { about: "Split a large job into ordered parts" },
    unstick: { about: "Reframe a problem that is going in circles" },
    analyze: { about: "One careful line of thought" },
    stress: { about: "Attack a method's result with a red team and a pre-mortem" },
    size: { about: "How many lenses or thinkers", value: { hint: "N", range: [1, 13] } },
    hats: {
      about: "Wear only these hats, in this order",
      value: { hint: "white,black", most: 5, names: Object.keys(HATS) },
    },
    lenses: { about: "Seat these professions", value: { hint: '"a, b"', most: 13 } },
    mode: { about: "How a huddle meets", value: { hint: "solo|phased|team", names: ["solo", "phased", "team"] } },
    prs: { about: "Put the open pull requests in one order" },
    skip: {
      about: "Leave these pull requests out",
      value: { hint: "12,14", most: 1000, range: [1, Number.MAX_SAFE_INTEGER] },
    },
    yes: { about: "Approve the roster, and then the path" },
  }) as const satisfies Record<keyof Flags, object>;
