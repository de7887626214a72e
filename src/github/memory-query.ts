import { ADR_FOLDERS, ADR_POINTER, foldersNamedBy } from "../common/adr-folders.ts";
import { DECIDED_LABEL } from "../common/decision.ts";
import { unique } from "../common/lists.ts";

export const MEMORY_LABEL = "council-memory";

export const ISSUE_FIELDS =
  "number url body locked viewerDidAuthor author { login __typename } comments { totalCount }";

const ADR_FIELDS = ADR_FOLDERS.map(
  (folder, index) => `memoryAdr${index}: object(expression: "HEAD:${folder}") { oid }`,
);

/**
 * Fields of a repository that say whether it has any memory, and where, so that one without costs no request.
 * Issues are reached through their label, which may be null, so a token that cannot read them fails only that field.
 */
export const MEMORY_SELECTION = `
  memoryHasIssues: hasIssuesEnabled
  memoryLabel: label(name: "${MEMORY_LABEL}") {
    issues(first: 100, orderBy: { field: CREATED_AT, direction: ASC }) { nodes { ${ISSUE_FIELDS} } }
  }
  memoryDecided: label(name: "${DECIDED_LABEL}") { issues { totalCount } }
  memoryPointer: object(expression: "HEAD:${ADR_POINTER}") { ... on Blob { text } }
  ${ADR_FIELDS.join("\n")}`;

export type RawIssue = {
  number: number;
  url: string;
  body: string;
  locked: boolean;
  viewerDidAuthor: boolean;
  author: { login: string; __typename: string } | null;
  comments: { totalCount: number };
};

export type RawMemoryIndex = {
  memoryHasIssues: boolean;
  memoryLabel: { issues: { nodes: RawIssue[] } } | null;
  memoryDecided: { issues: { totalCount: number } } | null;
  memoryPointer: { text?: string | null } | null;
  [folder: `memoryAdr${number}`]: object | null;
};

/** Where a repository's memory is to be found. */
export type MemoryIndex = {
  hasIssues: boolean;
  /** The label outlives its removal from an issue, so it shows that there once was a memory. */
  hasLabel: boolean;
  /** Whoever opened them. Oldest first. */
  labelled: RawIssue[];
  hasDecisions: boolean;
  adrFolders: string[];
};

export function toMemoryIndex(raw: RawMemoryIndex): MemoryIndex {
  const usual = ADR_FOLDERS.filter((_, index) => raw[`memoryAdr${index}`]);
  return {
    hasIssues: raw.memoryHasIssues,
    hasLabel: raw.memoryLabel !== null,
    labelled: raw.memoryLabel?.issues.nodes ?? [],
    hasDecisions: (raw.memoryDecided?.issues.totalCount ?? 0) > 0,
    adrFolders: unique([...foldersNamedBy(raw.memoryPointer?.text), ...usual]),
  };
}
