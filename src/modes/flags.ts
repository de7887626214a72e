import { HATS } from "./huddle/hats.ts";

export const EFFORTS = ["quick", "standard", "thorough"] as const;
export type Effort = (typeof EFFORTS)[number];

/**
 * Every flag there is. `value` says how to read what follows it.
 * An `incidental` flag changes how hard a mode looks, and not what it looks for.
 */
export const flagsFor = (personas: string[]) =>
  ({
    debate: { incidental: true, about: "Up to two rounds of argument after the blind one" },
    seats: { about: "Seat these personas", value: { hint: "a,b,c", most: 5, names: personas } },
    deep: { incidental: true, about: "Give this seat the deep model", value: { hint: "seat", names: personas } },
    effort: { about: "How much to spend on this review", value: { hint: "quick|standard|thorough", names: EFFORTS } },
    full: { incidental: true, about: "Read the whole change again, not only what is new" },
    decided: { about: "Record a decision on an issue" },
    team: { about: "A lead splits an investigation among members; with --brainstorm, they build on each other" },
    plain: { about: "Retell the last verdict without jargon" },
    think: { about: "Choose one of the five methods below, or a chain of them" },
    brainstorm: { about: "Ideas from perspectives that clash" },
    solve: { about: "Independent solvers, and an audit of their answers" },
    decompose: { about: "Split a large job into ordered parts" },
    unstick: { about: "Reframe a problem that is going in circles" },
    analyze: { about: "One careful line of thought" },
    stress: { incidental: true, about: "Attack a method's result with a red team and a pre-mortem" },
    size: { incidental: true, about: "How many lenses or thinkers", value: { hint: "N", range: [1, 13] } },
    hats: {
      about: "Wear only these hats, in this order",
      value: { hint: "white,black", most: 5, names: Object.keys(HATS) },
    },
    lenses: { about: "Seat these professions", value: { hint: '"a, b"', most: 13 } },
    mode: {
      incidental: true,
      about: "How a huddle meets",
      value: { hint: "solo|phased|team", names: ["solo", "phased", "team"] },
    },
    prs: { about: "Put the open pull requests in one order" },
    skip: {
      about: "Leave these pull requests out",
      value: { hint: "12,14", most: 1000, range: [1, Number.MAX_SAFE_INTEGER] },
    },
    yes: { about: "Approve the roster, and then the path" },
  }) as const;

type Table = ReturnType<typeof flagsFor>;
export type FlagName = keyof Table;

type Item<Value> = Value extends { range: unknown }
  ? number
  : Value extends { names: readonly (infer Name)[] }
    ? Name
    : string;
type ValueOf<Flag> = Flag extends { value: infer Value }
  ? Value extends { most: number }
    ? Item<Value>[]
    : Item<Value>
  : true;

export type Flags = { -readonly [Name in FlagName]?: ValueOf<Table[Name]> };
