import type { Block, Inline } from "./blocks.ts";

export const SEVERITIES = ["blocker", "concern", "nit"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Where code found a finding's quote. */
export type Anchor = {
  side: "LEFT" | "RIGHT";
  from: number;
  to: number;
  /** Both ends lie in one hunk, so GitHub accepts a thread here. */
  inDiff: boolean;
  lines: string;
  around: string;
};

export type Finding = {
  id: string;
  seat: string;
  severity: Severity;
  path: string;
  quote: string;
  title: string;
  text: string;
  fix: string;
  replacement: string;
  /** Missing when the quote is nowhere: the finding is unverified. */
  anchor?: Anchor;
  replies: { seat: string; act: string; text: string }[];
};

/** A finding of an earlier run that still stands, or that a person dismissed. */
export type Tracked = Pick<Finding, "id" | "seat" | "severity" | "path" | "quote" | "title" | "text"> & {
  line: number;
  side: Anchor["side"];
  run: string;
  commit: string;
  url?: string;
  dismissedBy?: string | undefined;
  /** Its own seat conceded it. */
  withdrawn?: boolean;
};

/** What a run decided about an earlier finding. */
export type Settled = { id: string } & (
  | { how: "fixed"; why: string }
  | { how: "withdrawn" }
  | { how: "regraded"; severity: Severity }
);

export type Dissent = { seat: string; words: string; fate: string; why: string; fromDebate?: boolean };

/** A write somewhere else: a comment on another pull request, or a label on this thread. */
export type Post = { key: string; on: number; blocks: Block[] } | { label: string };

/** What a mode returns. */
export type Outcome = {
  /** The count of findings is the headline when this is missing. */
  headline?: string;
  tally?: string;
  /** How the seats were heard, for the council line. */
  method: string;
  /** The answer, which comes before even the findings. */
  lead?: Block[];
  blocks: Block[];
  /** What follows the dissent. */
  closing?: Block[];
  /** Nothing here needs attention, so all but the headline is folded. */
  calm?: boolean;
  /** Nobody deliberated, so this is no verdict: it covers no code and replaces nothing. */
  idle?: boolean;
  findings?: Finding[];
  settled?: Settled[];
  dissent?: Dissent[];
  posts?: Post[];
  /** Stored in the record, and handed to later runs. */
  state?: unknown;
};

export type Words = { tags: string[]; lead: string; rest: Block[] };
export type Gap = { kind: "dropped" | "tool"; seat: string; round: string; why: string };

/** Kept by the meeting, so it survives a mode that throws. */
export type Minutes = {
  seats: { name: string; model: string; votes: boolean; heard: boolean }[];
  said: (Words & { round: string; seat: string })[];
  gaps: Gap[];
  cents: number;
};

export type Unread = { path: string; why: string };

export type Coverage = {
  commit: string;
  /** The commit of the last verdict, when only what changed since then was read. */
  since?: string;
  read: number;
  /** Files that needed a review and did not get one. */
  unread: Unread[];
  /** Files that nobody reviews, such as lockfiles. */
  leftOut: Unread[];
};

export type Report = {
  title: string;
  outcome?: Outcome;
  failure?: { cause: string; fix: string; cancelled: boolean };
  minutes: Minutes;
  coverage?: Coverage;
  /** Earlier findings that this run did not settle. */
  carried: Tracked[];
  seconds: number;
};

export type Locator = (finding: Finding) => Inline;
