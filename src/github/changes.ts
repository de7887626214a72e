import pLimit from "p-limit";
import { hunksOf, linesMarked } from "../common/diff.ts";
import { Failure } from "../common/failure.ts";
import { MAX_FILES, tooLarge } from "../packet/limits.ts";
import { type Change, type ChangedFile, EMPTY_BLOB, FILE_MODES } from "../packet/ports.ts";
import { type GitHub, query } from "./client.ts";
import type { Conversation } from "./conversation.ts";
import { objectLoader } from "./objects.ts";

const PER_PAGE = 100;
const PAGES_AT_ONCE = 10;
/** A comparison lists no more files than this. */
const MAX_COMPARED = 300;
const TRIES = 3;

const STATUSES = {
  added: "added",
  copied: "added",
  removed: "removed",
  renamed: "renamed",
  modified: "modified",
  changed: "modified",
  unchanged: "modified",
} as const;

type Listed = {
  filename: string;
  previous_filename?: string;
  status: keyof typeof STATUSES;
  patch?: string;
  changes: number;
  sha: string | null;
};

/** `changedFiles` is 0 when GitHub has given up counting. */
type Tips = { head: string; base: string; changedFiles: number };

function fileOf({ filename, previous_filename, status, patch, changes, sha }: Listed): ChangedFile {
  const isNewAndEmpty = status === "added" && sha === EMPTY_BLOB;
  const hunks = patch ? hunksOf(patch) : [];
  const shown = linesMarked(hunks, "+").length + linesMarked(hunks, "-").length;
  // A copy's hunks show only how it differs from its source.
  const isWhole = shown > 0 && shown >= changes && status !== "copied";
  const missing = changes > shown ? "too large for a diff" : "no diff is available";
  return {
    path: filename,
    oldPath: status === "renamed" ? previous_filename : undefined,
    status: STATUSES[status],
    hunks: isWhole ? hunks : [],
    mode: /^\+Subproject commit \w{40}/m.test(patch ?? "") ? FILE_MODES.submodule : undefined,
    blob: status === "removed" ? undefined : (sha ?? undefined),
    opaque: isWhole || isNewAndEmpty ? undefined : missing,
  };
}

const pagesFor = (files: number): number => Math.max(1, Math.ceil(Math.min(files, MAX_FILES) / PER_PAGE));

/** `expected` only lets the pages be asked for at once. GitHub's own links say how many there are. */
export async function listFiles(
  { octokit, owner, repo }: GitHub,
  pull_number: number,
  expected: number,
): Promise<ChangedFile[]> {
  const fetchPages = (first: number, last: number) =>
    pLimit(PAGES_AT_ONCE).map(Array.from({ length: last - first + 1 }), (_, index) =>
      octokit.rest.pulls.listFiles({ owner, repo, pull_number, per_page: PER_PAGE, page: first + index }),
    );
  const pages = await fetchPages(1, pagesFor(expected));
  while (pages.length < pagesFor(MAX_FILES) && pages.at(-1)?.headers.link?.includes('rel="next"')) {
    const last = Number(/[?&]page=(\d+)[^>]*>; rel="last"/.exec(pages.at(-1)?.headers.link ?? "")?.[1] ?? 0);
    pages.push(...(await fetchPages(pages.length + 1, Math.max(pages.length + 1, pagesFor(last * PER_PAGE)))));
  }
  return pages.flatMap(({ data }) => data.map(fileOf));
}

/** Only the first page holds the files, so the second is the light way to ask about the commits. */
export async function compare({ octokit, owner, repo }: GitHub, from: string, to: string, page: 1 | 2 = 2) {
  const basehead = `${from}...${to}`;
  return (await octokit.rest.repos.compareCommitsWithBasehead({ owner, repo, basehead, per_page: 1, page })).data;
}

const TIPS = `query Tips($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) { head: headRefOid base: baseRefOid changedFiles } } }`;

const tooManyFiles = (count: string): Failure =>
  tooLarge(
    `${count} files, and GitHub lists only ${MAX_FILES}`,
    "Split it, or review it in a checkout with the `council` command.",
  );

/** A list that may lack a file must not pass for the whole change. */
async function checkComplete(github: GitHub, { commit, base, files }: Change, expected: number): Promise<void> {
  if (files.length >= MAX_FILES && expected !== files.length) throw tooManyFiles(`${MAX_FILES} or more`);
  const load = objectLoader(github);
  const roots = files.length === 0 ? await Promise.all([load(commit, ""), load(base, "")]) : [];
  if (files.length < expected || roots[0]?.oid !== roots[1]?.oid)
    throw new Failure(
      "GitHub did not list all the files of this pull request.",
      "Try again, or review it in a checkout with the `council` command.",
    );
}

/** One comparison gives most changes whole, pinned to their commits. The paged list takes no commit, so a push can mix it up. */
async function fetchChange(github: GitHub, number: number, tips: Tips, tries: number): Promise<Change> {
  const { head, base, changedFiles } = tips;
  if (changedFiles > MAX_FILES) throw tooManyFiles(String(changedFiles));
  const compared = await compare(github, base, head, changedFiles < MAX_COMPARED ? 1 : 2);
  const { files = [], merge_base_commit } = compared;
  const commits = { commit: head, base: merge_base_commit.sha, needsEntries: true };
  const isWhole = files.length > 0 && files.length >= changedFiles && files.length < MAX_COMPARED;
  if (isWhole) return { ...commits, files: files.map(fileOf) };

  const change = { ...commits, files: await listFiles(github, number, changedFiles) };
  const { pullRequest: now } = await query<{ pullRequest: Tips }>(github, TIPS, { number });
  if (now.head === head && now.base === base) {
    await checkComplete(github, change, changedFiles);
    return change;
  }
  if (tries > 1) return fetchChange(github, number, now, tries - 1);
  throw new Failure("The pull request kept changing while it was read.", "Try again when the pushes have stopped.");
}

export const changeReader =
  (github: GitHub, { number, pull }: Conversation) =>
  async (): Promise<Change | undefined> =>
    pull && fetchChange(github, number, pull, TRIES);
