import pLimit from "p-limit";
import { hunksOf } from "../common/diff.ts";
import { MAX_FILES, tooLarge } from "../packet/limits.ts";
import type { Change, ChangedFile } from "../packet/ports.ts";
import { type GitHub, query, statusOf } from "./client.ts";
import type { Conversation } from "./conversation.ts";

const PER_PAGE = 100;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

export async function listFiles(
  { octokit, owner, repo }: GitHub,
  pull_number: number,
  expected: number,
): Promise<ChangedFile[]> {
  const pages = Array.from({ length: Math.ceil(Math.min(expected, MAX_FILES) / PER_PAGE) }, (_, index) => index + 1);
  const listed = await pLimit(10).map(pages, (page) =>
    octokit.rest.pulls.listFiles({ owner, repo, pull_number, per_page: PER_PAGE, page }),
  );
  return listed
    .flatMap(({ data }) => data)
    .map(({ filename, previous_filename, status, patch, changes, sha }) => {
      const textless = !patch && (changes > 0 || (status !== "renamed" && status !== "changed" && sha !== EMPTY_BLOB));
      return {
        path: filename,
        oldPath: status === "renamed" ? previous_filename : undefined,
        status: status === "copied" ? "added" : status === "changed" || status === "unchanged" ? "modified" : status,
        hunks: patch ? hunksOf(patch) : [],
        opaque: textless ? (changes > 0 ? "too large for a diff" : "binary") : undefined,
      };
    });
}

/** Only the first page holds the files, so the second is the light way to ask about the commits. */
export async function compare({ octokit, owner, repo }: GitHub, from: string, to: string, page: 1 | 2 = 2) {
  return (
    await octokit.rest.repos.compareCommitsWithBasehead({ owner, repo, basehead: `${from}...${to}`, per_page: 1, page })
  ).data;
}

/** False after a force-push. */
export const isAncestor = async (github: GitHub, from: string, to: string): Promise<boolean> =>
  from === to ||
  compare(github, from, to).then(
    ({ status }) => status === "ahead",
    (error) => (statusOf(error) === 404 || statusOf(error) === 422 ? false : Promise.reject(error)),
  );

const HEAD = `query Head($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) { head: headRefOid base: baseRefOid changedFiles } } }`;

/** The list of files takes no commit, so the head is read again afterwards. A later call starts from that head. */
export function changeReader(github: GitHub, { number, pull }: Conversation): () => Promise<Change | undefined> {
  let latest: Omit<NonNullable<Conversation["pull"]>, "draft"> | undefined = pull;
  return async () => {
    if (!latest) return undefined;
    const { head, base, changedFiles } = latest;
    if (changedFiles > MAX_FILES)
      throw tooLarge(
        `${changedFiles} files, and GitHub lists only ${MAX_FILES}`,
        "Split it, or review it in a checkout with the `council` command.",
      );
    return {
      commit: head,
      base: `${base}...${head}`,
      files: await listFiles(github, number, changedFiles),
      async isCurrent() {
        latest = (await query<{ pullRequest: typeof latest }>(github, HEAD, { number })).pullRequest;
        return latest?.head === head;
      },
    };
  };
}
