import type { Finding } from "../findings/finding.ts";
import type { Meeting } from "../meeting/types.ts";
import type { Pulls } from "../packet/pulls.ts";
import type { Source } from "../packet/source.ts";
import type { Dissent, Outcome } from "../report/report.ts";

export type Persona = { name: string; brief: string; model?: string | undefined };

export const EFFORTS = ["quick", "standard", "thorough"] as const;
export type Effort = (typeof EFFORTS)[number];

export type Flags = {
  [switched in "debate" | "full" | "decided" | "team" | "plain" | "stress" | "prs" | "yes"]?: true;
} & {
  [thinking in "think" | "brainstorm" | "solve" | "decompose" | "unstick" | "analyze"]?: true;
} & {
  seats?: string[];
  deep?: string;
  effort?: Effort;
  size?: number;
  hats?: string[];
  lenses?: string[];
  mode?: string;
  skip?: number[];
};

export type Settings = {
  personas: Readonly<Record<string, Persona>>;
  /** The default panel and effort of a review. */
  seats?: string[] | undefined;
  effort: Effort;
  huddle: { members: "fast" | "deep"; max_calls: number; grace_seconds: number };
};

/** The state that an earlier run of this mode stored here. `seen` means it was posted before this command was written. */
export type Past = { run: string; state: unknown; seen: boolean };

/** The review thread in which the command was typed. */
export type Talk = {
  path: string;
  line: number;
  code: string;
  comments: { author: string; body: string }[];
  finding?: Finding | undefined;
};

export type Input = {
  /** In the order typed. */
  flags: Flags;
  source: Source;
  settings: Settings;
  by: string;
  /** Whoever gave the command has write access. */
  byWriter?: boolean;
  at: string;
  /** Earlier findings on this pull request, open or dismissed. Never for a blind seat. */
  earlierFindings: Finding[];
  /** The thread's last verdict. Never for a blind seat. */
  earlier?: { text: string; dissent: Dissent[]; stands?: Outcome["stands"] } | undefined;
  past: Past[];
  talk?: Talk | undefined;
  /** Missing in a local checkout. */
  pulls?: Pulls | undefined;
  /** Nothing will be posted, so nobody can answer. */
  dryRun: boolean;
};

export type Run = (meeting: Meeting, input: Input) => Promise<Outcome>;

/** The outcome of a run that convenes nobody, because it needs something from the person first. */
export const askBack = (question: string, next: string): Outcome => ({
  headline: "a question first",
  method: "",
  blocks: [question, next],
  idle: true,
});
