import type { Precedent } from "../common/precedent.ts";

export const SEVERITIES = ["blocker", "concern", "nit"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** LEFT is the code before the change, RIGHT the code after it. */
export type Side = "LEFT" | "RIGHT";

/** Where code found a quote. */
export type Anchor = {
  side: Side;
  from: number;
  to: number;
  /** Both ends lie in one hunk, so GitHub accepts a thread here. */
  inDiff: boolean;
  /** The change added or removed one of the lines. */
  changed?: boolean;
  lines: string;
  around: string;
  /** The lines stand for something else, such as a link's target or a notebook's cell, so no suggestion fits them. */
  described?: boolean;
};

export type Reply = { seat: string; act: string; text: string };

type Defect = {
  severity: Severity;
  path: string;
  line: number;
  side: Side;
  quote: string;
  title: string;
  text: string;
  fix: string;
  /** Whose words these are. */
  seat: string;
};

/** The fields that a seat fills in. `decision` is the id of a recorded decision that the change goes against. */
export type Raised = Omit<Defect, "seat"> & { replacement: string; thereBefore?: boolean; decision?: string };

/** What one seat reports, before the chair has ruled on it. */
export type Claim = Raised & {
  seat: string;
  /** Its name in prompts, where its seat must not show. */
  label: string;
  blind: boolean;
  /** Missing when the quote is nowhere. */
  anchor?: Anchor;
  replies: Reply[];
};

/** The chair's ruling on a finding. `unseen` names a library that it rests on, which the chair could not see. */
export type Check = { by: string; reason: string; adds: string; unseen: string; regradedFrom?: Severity | undefined };

export const FOLDS = [
  "one seat",
  "not worth a thread",
  "there before",
  "dismissed before",
  "quote not found",
  "another base",
] as const;

/** The change that fixed a finding. If that code leaves the pull request, the finding is open again. */
export type Fix = {
  commit: string;
  path: string;
  quote: string;
  /** RIGHT when the fix added the quoted code, LEFT when it removed it. */
  side: Side;
  how: string;
  /** How often the quote stood in the file before the fix. */
  timesBefore: number;
  /** How often the finding's own code stood in its file once it was fixed. */
  ownTimes: number;
  /** Each is some files' fingerprints from before the fix. A change that has all of one again has undone it. */
  undoneWhen?: Record<string, string>[] | undefined;
};

export type Dismissal = {
  by: string;
  how: "command" | "resolved" | "thumbs down" | "conceded";
  why: string;
  /** The pull request's author did it. */
  byAuthor: boolean;
  /** False for an author who is no admin, and for someone without write access who won a concession. */
  clears: boolean;
};

/** A claim after the chair has ruled on it, for as long as its pull request lives. */
export type Finding = Defect & {
  /** Short, unique in its pull request, and never changed. People type it. */
  id: string;
  /** Every seat that raised it, out of `panel` that answered. */
  foundBy: string[];
  panel: number;
  /** Why it is shown only folded. It then counts in neither the headline nor a gate. */
  folded?: (typeof FOLDS)[number] | undefined;
  /** The decision that it goes against, or the dismissal that folded it. */
  precedent?: Precedent | undefined;
  /** The commit at which it was raised. */
  commit: string;

  // These are known only to the run that raised it.
  anchor?: Anchor;
  replacement?: string;
  /** Missing when the chair gave no ruling. */
  check?: Check | undefined;
  /** The other seats' own words for it. */
  echoes?: Reply[];
  /** Voices that disagree. */
  replies?: Reply[];

  // These come later in its life.
  run?: string | undefined;
  /** The branch that its pull request would have merged into, if the change then had its file. */
  baseBranch?: string | undefined;
  /** The change had added or removed its lines when it was raised. */
  onChangedLines?: boolean | undefined;
  /** The last commit at which a review left it open. */
  openAt?: string | undefined;
  /** When it was raised. */
  at?: string | undefined;
  url?: string | undefined;
  fixed?: Fix | undefined;
  dismissal?: Dismissal | undefined;
};

/** What a run decided about an earlier finding. */
export type Settled = { id: string } & (
  | { how: "fixed"; fix: Fix }
  | { how: "conceded" }
  /** A seat raised it again and the chair kept it, so it is open and unfolded, at this severity or worse. */
  | { how: "raised again"; severity: Severity }
);

type Graded = { severity: Severity };

export const worstFirst = (a: Graded, b: Graded): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

export const countOf = (findings: Graded[], severity: Severity): number =>
  findings.filter((finding) => finding.severity === severity).length;

export const isOpen = ({ fixed, dismissal }: Finding): boolean => !fixed && !dismissal;

/** Whether it belongs in the headline. */
export const counts = (finding: Finding): boolean => isOpen(finding) && !finding.folded;

/** Whether a gate holds it against the change: it counts, or was dismissed by someone who cannot clear it. */
export const weighs = ({ fixed, folded, dismissal }: Finding): boolean => !fixed && !folded && !dismissal?.clears;
