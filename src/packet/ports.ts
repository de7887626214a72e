import type { Hunk } from "../common/diff.ts";

/** The small interface that GitHub and a local checkout both provide. */
export interface Subject {
  discussion: Discussion;
  /** Nothing on an issue. */
  change(): Promise<Change | undefined>;
  /** The revision that settings come from: the default branch, never the change. */
  trusted: string;
  repository: Repository;
}

export type Comment = { author: string; body: string; at: string; writer: boolean };

export type Discussion = {
  title: string;
  body: string;
  author: string;
  /** People's comments, oldest first. */
  comments: Comment[];
  linked: { number: number; title: string; body: string; decision?: string | undefined }[];
  failingChecks: string[];
  /** What Council has posted here. It serves only to keep quotes of it from the seats. */
  verdicts: { body: string; at: string }[];
};

export type ChangedFile = {
  path: string;
  oldPath?: string | undefined;
  status: "added" | "removed" | "renamed" | "modified";
  hunks: Hunk[];
  /** Git's modes, such as "100755", on each side that has the file and says so. */
  oldMode?: string | undefined;
  mode?: string | undefined;
  /** Git's id of its new content. */
  blob?: string | undefined;
  /** Why it has no usable diff. */
  opaque?: "binary" | "too large for a diff" | "not a text file" | "may hold secrets" | undefined;
};

export type Change = {
  commit: string;
  /** A revision for the code before the change. */
  base: string;
  files: ChangedFile[];
  /** False when a push arrived while the files were listed. */
  isCurrent(): Promise<boolean>;
};

export interface Repository {
  /** The files that exist and are text. Saves the later `read` a request. */
  readMany(revision: string, paths: string[]): Promise<Map<string, string>>;
  /** Throws when the file is missing or may not be read. */
  read(revision: string, path: string): Promise<string>;
  list(revision: string): Promise<string[]>;
  scan(revision: string, wanted: (path: string) => boolean): AsyncIterable<[path: string, text: string]>;
  history(revision: string, path: string): Promise<string[]>;
  /** Starts what `list` and `scan` will need, without waiting for it. */
  prepare?(revision: string): void;
}
