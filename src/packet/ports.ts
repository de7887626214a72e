import type { Hunk } from "../common/diff.ts";

/** The small interface that GitHub and a local checkout both provide. */
export type Subject = Code & { discussion: Discussion };

export interface Code {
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
  linked: { number: number; title: string; body: string }[];
  failingChecks: string[];
  /** What Council has posted here. It serves only to keep quotes of it from the seats. */
  verdicts: { body: string; at: string }[];
};

/** Git's modes for what is not an ordinary file. */
export const FILE_MODES = { executable: "100755", link: "120000", submodule: "160000" };

export const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** What git holds at a path: a mode, such as "100644", and the id of the content. */
export type TreeEntry = { mode: string; blob: string };

export type ChangedFile = {
  path: string;
  oldPath?: string | undefined;
  status: "added" | "removed" | "renamed" | "modified";
  hunks: Hunk[];
  oldMode?: string | undefined;
  mode?: string | undefined;
  /** The id of its new content. */
  blob?: string | undefined;
  /** Why its content, which did change, has no hunks. */
  opaque?: "no diff is available" | "too large for a diff" | "may hold secrets" | undefined;
};

export type Change = {
  commit: string;
  /** The commit at which the change left its base. */
  base: string;
  files: ChangedFile[];
  /** GitHub lists no modes, and gives a pure rename the look of a binary file. `entries` tells the rest. */
  needsEntries?: boolean;
};

/** Fixed strings, one of which is on every line that is wanted. With none, every line is. */
export type Literals = { anyOf: string[]; ignoreCase: boolean };

export type FoundLine = { path: string; line: string };

export interface Repository {
  /** The files that exist and are text; for a committed link, its target. Saves the later `read` a request. */
  readMany(revision: string, paths: string[]): Promise<Map<string, string>>;
  /** Throws when the file is missing, is not text or may not be read. */
  read(revision: string, path: string): Promise<string>;
  readBytes(revision: string, path: string): Promise<Uint8Array>;
  /** The first `START_BYTES` of each file that can be had. */
  readStarts(revision: string, paths: string[]): Promise<Map<string, Uint8Array>>;
  /** Of the paths that a commit has. */
  entries(commit: string, paths: string[]): Promise<Map<string, TreeEntry>>;
  list(revision: string): Promise<string[]>;
  /** The lines under a folder that hold a literal, unmasked, some at a time. */
  linesWith(revision: string, literals: Literals, folder: string): AsyncIterable<FoundLine[]>;
  history(revision: string, path: string): Promise<string[]>;
  /** Starts what `list` and `linesWith` will need, without waiting for it. */
  prepare?(revision: string): void;
}
