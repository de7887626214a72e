import type { Config } from "../config/schema.ts";
import type { GitHub } from "../github/client.ts";
import type { Journal } from "../meeting/journal.ts";
import type { Model } from "../model/model.ts";
import type { Block } from "../report/blocks.ts";
import type { Report, Standing } from "../report/report.ts";

/** The limits of whoever pays, when that is not the repository's owner. Both refuse by throwing a `Failure`. */
export interface Operator {
  restrict(config: Config): Config;
  /** The cents that a run may spend, at most `wanted`. Outsiders' pull requests share a daily cap for the repository. */
  grant(wanted: number, terms?: { outsider?: { capCents: number } | undefined }): Promise<number>;
}

/** What a way in hands to the pipeline. */
export type Services = {
  github: GitHub;
  model: Model;
  journal: Journal;
  /** Abort with `Cancelled` to end the run with a comment, or with `Interrupted` to leave it for a resume. */
  signal: AbortSignal;
  operator?: Operator;
  /** Called before publishing, so that a verdict is not lost if that fails. */
  onReport?(report: Report, run: string): void | Promise<void>;
  onProgress?(blocks: Block[]): void;
  /** Something failed that the verdict can do without. */
  onWarning?(message: string): void;
  /** An error that nobody expected, for the log. The run still ends in an answer. */
  onError?(error: unknown): void;
  /** What an earlier start of this request spent, if its journal could not be used. */
  spentBeforeCents?: number;
  /** Reads the config that `extends` names, and nothing else. */
  configToken?: string | undefined;
  /** Nobody reads the result, so a pull request's standing is worked out only for a run or a gate. */
  unattended?: boolean;
  /** The token is a person's, whose records are not the repository's, so it must not write the gate. */
  personal?: boolean;
  /** The way in has already reacted to the command. */
  acknowledged?: boolean;
  credit?: string;
};

export type Result = {
  end: "verdict" | "failed" | "answered" | "skipped";
  /** Why it failed or was skipped, or what was answered. */
  notice?: string;
  url?: string | undefined;
  /** The command was understood, and not carried out. */
  refused?: boolean | undefined;
  report?: Report;
  /** Missing on an issue, and when the conversation was not read. */
  standing?: Standing | undefined;
};
