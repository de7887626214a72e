import { count } from "../common/text.ts";
import { type Reader, readComments, readOwnIssues } from "../github/memory-issues.ts";
import { MEMORY_LABEL, type MemoryIndex, type RawIssue } from "../github/memory-query.ts";
import { isOurs, type Note } from "../github/notes.ts";
import { claimsToBeEntry, type Entry, entryId, parseEntry } from "./entry.ts";

/** Anyone's comments count. GitHub itself closes an issue to comments at 2,500. */
export const MAX_COMMENTS = 2000;

const MARKER = "<!-- council-memory -->";

export const MEMORY_ISSUE = {
  title: "Council's memory",
  labels: [MEMORY_LABEL],
  body: `${MARKER}

Each of Council's comments below is something that its reviews of this repository remember.

- To add a rule, type \`/council --remember RULE\` on any issue or pull request.
- To end an entry, type \`/council --forget ID\`, or delete its comment.
- An entry that someone edits is no longer used, and nobody else's comment is read.

You can close this issue. Leave the \`${MEMORY_LABEL}\` label on it, since that is how Council finds it.`,
};

export type StoredEntry = Entry & { id: string; at: string; commentUrl: string };

const saysItIsMemory = ({ body }: RawIssue): boolean => body.startsWith(MARKER);

/** The labelled issues that Council opened. Anyone who can triage can put the label on another. */
export const ownLabelled = ({ labelled }: MemoryIndex, account?: string): RawIssue[] =>
  labelled.filter((issue) => isOurs(issue, account));

/** Council's memory issues, looked for by their author, since their label may have been removed. Oldest first. */
export async function findByAuthor(reader: Reader): Promise<RawIssue[]> {
  const issues = await readOwnIssues(reader);
  return issues
    .filter((issue) => isOurs(issue, reader.account) && saysItIsMemory(issue))
    .sort((a, b) => a.number - b.number);
}

/** The Action and the App are different accounts, and neither believes the other. That should surprise nobody. */
export function otherAccountsGaps({ labelled }: MemoryIndex, account?: string): string[] {
  return labelled
    .filter((issue) => issue.author?.__typename === "Bot" && saysItIsMemory(issue) && !isOurs(issue, account))
    .map(({ number, author }) => `Issue ${number} was not read, as another account, ${author?.login}, keeps it.`);
}

function storedIn(note: Note): StoredEntry[] {
  const entry = note.editedByOther ? undefined : parseEntry(note.body);
  return entry ? [{ ...entry, id: entryId(entry), at: note.at, commentUrl: note.url }] : [];
}

async function readIssue(reader: Reader, number: number): Promise<{ entries: StoredEntry[]; gaps: string[] }> {
  const { items, isWhole } = await readComments(reader, number, MAX_COMMENTS);
  const claimed = items.filter(({ ours, body }) => ours && claimsToBeEntry(body));
  const entries = claimed.flatMap(storedIn);
  const unusable = claimed.length - entries.length;
  const gaps: string[] = [];
  if (!isWhole) gaps.push(`Only the first ${MAX_COMMENTS} comments of issue ${number} were read.`);
  if (unusable > 0) {
    const comments = count(unusable, "comment");
    gaps.push(`${comments} on issue ${number} could not be used: edited by a person, or written by a later release.`);
  }
  return { entries, gaps };
}

/** Every entry on these issues, forgotten ones too. Two runs that race can each open one. */
export async function readEntries(
  reader: Reader,
  issues: RawIssue[],
): Promise<{ entries: StoredEntry[]; gaps: string[] }> {
  const commented = issues.filter(({ comments }) => comments.totalCount > 0);
  const read = await Promise.all(commented.map(({ number }) => readIssue(reader, number)));
  return { entries: read.flatMap(({ entries }) => entries), gaps: read.flatMap(({ gaps }) => gaps) };
}

/** The rules and dismissals that nobody has forgotten. */
export function standingEntries(entries: StoredEntry[]): Exclude<StoredEntry, { kind: "forget" }>[] {
  const forgotten = new Set(entries.flatMap((entry) => (entry.kind === "forget" ? entry.target : [])));
  return entries.filter((entry) => entry.kind !== "forget").filter(({ id }) => !forgotten.has(id));
}
