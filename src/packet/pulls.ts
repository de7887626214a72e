import type { ChangedFile, Comment, Repository } from "./ports.ts";

export type OpenPull = {
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  draft: boolean;
  updatedAt: string;
  head: string;
  /** Missing for a fork, whose branch nothing here can be stacked on. */
  branch?: string | undefined;
  base: string;
  /** Where its base branch is now. */
  baseTip: string;
  changedFiles: number;
  conflicts: boolean;
  failing: boolean;
  changesRequested: boolean;
};

/** A repository's open pull requests, for the mode that looks at all of them. */
export interface Pulls {
  list(): Promise<OpenPull[]>;
  changes(pull: OpenPull): Promise<{ files: ChangedFile[]; forkPoint: string }>;
  /** Old path to new path. */
  renames(from: string, to: string): Promise<Map<string, string>>;
  readMany: Repository["readMany"];
  /** The comments on this issue, cleaned like the packet. */
  comments(): Comment[];
  mayCommand(login: string): Promise<boolean>;
}
