import type { Precedent } from "../common/precedent.ts";

/** A precedent, with what decides whether it applies to a change. */
export type Remembered = Precedent & {
  by?: string;
  /** A file has no time. */
  at?: string;
  /** What a decision was chosen from. It only helps to find the decision. */
  options?: string;
  supersedes?: string[];
  /** It is the decision on an issue that the pull request closes. */
  linked?: boolean;
};

/** All that a repository remembers and that still stands. Each gap says, in a sentence, what could not be read. */
export type Memory = { remembered: Remembered[]; gaps: string[] };
