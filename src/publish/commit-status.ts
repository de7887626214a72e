import { Failure } from "../common/failure.ts";
import { type GitHub, statusOf, writeOnce } from "../github/client.ts";
import { GATE } from "../github/pull-state.ts";

const MAX_DESCRIPTION = 140;

export type CommitStatus = { state: "pending" | "success" | "failure" | "error"; description: string; url: string };

/** GitHub refuses a longer description, and one with an emoji. */
export function fitDescription(description: string): string {
  const plain = description.replace(/[\u{10000}-\u{10ffff}`]/gu, "").replace(/\s+/g, " ");
  return plain.length <= MAX_DESCRIPTION ? plain : `${plain.slice(0, MAX_DESCRIPTION - 1)}…`;
}

export async function writeCommitStatus(
  github: GitHub,
  sha: string,
  { state, description, url }: CommitStatus,
): Promise<void> {
  const { octokit, owner, repo } = github;
  const status = { context: GATE, state, description: fitDescription(description), target_url: url };
  const write = () => octokit.rest.repos.createCommitStatus({ owner, repo, sha, ...status });
  try {
    await writeOnce(github, write, async () => undefined); // Only the latest status counts, so a second is harmless.
  } catch (error) {
    if (statusOf(error) !== 403 && statusOf(error) !== 404) throw error;
    throw new Failure(
      `The gate is on, but this token cannot write the commit status \`${GATE}\`.`,
      "Add `statuses: write` to the workflow's `permissions`, or give the App write access to commit statuses.",
    );
  }
}
