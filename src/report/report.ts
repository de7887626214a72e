import type { Precedent } from "../common/precedent.ts";
import type { Finding, Raised, Settled } from "../findings/finding.ts";
import type { Block, Inline } from "./blocks.ts";

export type Dissent = { seat: string; words: string; fate: string; why: string; fromDebate?: boolean };

/** A write somewhere else: a comment on another pull request, or a label on this conversation. */
export type Post = { key: string; on: number; blocks: Block[] } | { label: string };

export type Stand = { seat: string; stance: string; position: string };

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
  /** Where each seat ended, so that a later decision can tell who disagreed with it. */
  stands?: Stand[];
  /** Something is wrong that is no finding on a line, so the verdict is posted even on a push. */
  objects?: boolean;
  posts?: Post[];
  /** Stored in the record, and handed to later runs. */
  state?: unknown;
};

export type Words = { tags: string[]; lead: string; rest: Block[]; findings?: Raised[] };
export type Gap = { kind: "dropped" | "tool"; seat: string; round: string; why: string };

/** Kept by the meeting, so it survives a mode that throws. */
export type Minutes = {
  seats: { name: string; model: string; family?: string | undefined; votes: boolean; heard: boolean }[];
  said: (Words & { round: string; seat: string })[];
  gaps: Gap[];
  /** Each round whose seats had a part of the change before them: the part, and who of those asked answered. */
  readings: { part: number; asked: number; heard: number }[];
  cents: number;
  calls: number;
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
  /** Where secrets were hidden from the seats. */
  masked?: { path: string; lines: number[] }[];
  /** Config and guidelines that the change edits. The default branch's applied. */
  changedSettings?: string[];
};

/** Where a pull request stands, at one head against one base. */
export type Standing = {
  state: "passed" | "blocked" | "unreviewed";
  commit: string;
  /** Why the change does not count as reviewed. Empty when it does, and it may be blocked either way. */
  unreviewed: string;
  unread: Unread[];
  /** What most seats, or the chair, hold against it that is no finding. It blocks nothing. */
  objection?: string | undefined;
  /** Who accepted it unreviewed. */
  acceptedBy?: string | undefined;
  /** The change has only these files, which nobody reviews. */
  onlyExempt: Unread[];
  /** Every finding that it has had: open, folded, dismissed and fixed. */
  findings: Finding[];
};

export type Report = {
  title: string;
  outcome?: Outcome;
  failure?: { cause: string; fix: string; cancelled: boolean };
  minutes: Minutes;
  coverage?: Coverage;
  /** What this run raised. A run that fails keeps what its seats had raised until then. */
  findings: Finding[];
  /** The findings of earlier runs, as they are after this one. */
  earlier: Finding[];
  /** Missing on an issue. */
  standing?: Standing | undefined;
  /** The entries of the repository's memory that the run was given, and why some could not be read. */
  memory?: { used: Precedent[]; incomplete?: string | undefined } | undefined;
  seconds: number;
};

export type Locator = (finding: Finding) => Inline;
