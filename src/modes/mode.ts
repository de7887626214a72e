import type { Finding } from "../findings/finding.ts";
import type { Meeting } from "../meeting/types.ts";
import type { Pulls } from "../packet/pulls.ts";
import type { Source } from "../packet/source.ts";
import type { Dissent, Outcome, Stand } from "../report/report.ts";
import type { Effort, FlagName, Flags } from "./flags.ts";

export type Persona = { name: string; brief: string; model?: string | undefined };

export type { Effort, Flags };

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

/** `Name` is the flags that the mode takes. */
export type Input<Name extends FlagName = FlagName> = {
  /** In the order typed. */
  flags: Pick<Flags, Name>;
  source: Source;
  settings: Settings;
  by: string;
  /** Whoever gave the command has write access. */
  byWriter?: boolean;
  at: string;
  /** Earlier findings on this pull request, open, dismissed or fixed. Never for a blind seat. */
  earlierFindings: Finding[];
  /** The conversation's last verdict. Never for a blind seat. */
  earlier?: { text: string; dissent: Dissent[]; stands?: Stand[] | undefined } | undefined;
  past: Past[];
  talk?: Talk | undefined;
  /** Missing in a local checkout. */
  pulls?: Pulls | undefined;
  /** Nothing will be posted, so nobody can answer. */
  dryRun: boolean;
};

export type Run<Name extends FlagName = FlagName> = (meeting: Meeting, input: Input<Name>) => Promise<Outcome>;

/** The outcome of a run that convenes nobody, because it needs something from the person first. */
export const askBack = (question: string, next: string): Outcome => ({
  headline: "a question first",
  method: "",
  blocks: [question, next],
  idle: true,
});
