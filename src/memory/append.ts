import { masked } from "../common/secrets.ts";
import { type GitHub, writeOnce } from "../github/client.ts";
import { readMemoryIndex } from "../github/memory-issues.ts";
import { MEMORY_LABEL, type RawIssue } from "../github/memory-query.ts";
import { type Entry, writeEntry } from "./entry.ts";
import { findByAuthor, MAX_COMMENTS, MEMORY_ISSUE, ownLabelled, readEntries, type StoredEntry } from "./issue.ts";

/** The memory issues and their entries, as they are just before a write. */
export type Contents = { issues: RawIssue[]; entries: StoredEntry[] };

/** Finds Council's memory issues, and gives back a label that one has lost. Nothing when issues are turned off. */
async function findIssues(github: GitHub): Promise<RawIssue[] | undefined> {
  const index = await readMemoryIndex(github);
  if (!index.hasIssues) return undefined;
  const labelled = ownLabelled(index);
  if (labelled.length > 0) return labelled;
  const { octokit, owner, repo } = github;
  const unlabelled = await findByAuthor({ github });
  for (const { number } of unlabelled) {
    await octokit.rest.issues.addLabels({ owner, repo, issue_number: number, labels: [MEMORY_LABEL] });
  }
  return unlabelled;
}

export async function readContents(github: GitHub): Promise<Contents | undefined> {
  const issues = await findIssues(github);
  return issues && { issues, entries: (await readEntries({ github }, issues)).entries };
}

/** A bot cannot write on a locked issue, and nobody would read what came after a full one's last comment. */
const withRoom = (issues: RawIssue[] = []): number | undefined =>
  issues.find(({ locked, comments }) => !locked && comments.totalCount < MAX_COMMENTS)?.number;

function openIssue(github: GitHub): Promise<number> {
  const { octokit, owner, repo } = github;
  return writeOnce(
    github,
    async () => (await octokit.rest.issues.create({ owner, repo, ...MEMORY_ISSUE })).data.number,
    async () => withRoom(await findIssues(github)),
  );
}

const urlOn = (contents: Contents | undefined, { key }: Entry): string | undefined =>
  contents?.entries.find((stored) => stored.key === key)?.commentUrl;

/** Adds an entry, unless one with its key is there. Gives the link to its comment. */
export async function append(github: GitHub, contents: Contents, entry: Entry): Promise<string> {
  const written = urlOn(contents, entry);
  if (written) return written;
  const { octokit, owner, repo } = github;
  const number = withRoom(contents.issues) ?? (await openIssue(github));
  const body = writeEntry(masked(entry), new Date());
  return writeOnce(
    github,
    async () => (await octokit.rest.issues.createComment({ owner, repo, issue_number: number, body })).data.html_url,
    async () => urlOn(await readContents(github), entry),
  );
}
