import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Failure } from "../common/failure.ts";
import { connectGitHub, type GitHub } from "../github/client.ts";

/** The host whose API this is: github.com for api.github.com. */
const apiHost = (): string =>
  new URL(process.env.GITHUB_API_URL || "https://api.github.com").hostname.replace(/^api\./, "");

export async function githubFor(repository: string): Promise<GitHub> {
  const { GITHUB_TOKEN, GH_TOKEN, GITHUB_API_URL } = process.env;
  const fromCli = (): Promise<string> =>
    promisify(execFile)("gh", ["auth", "token", "--hostname", apiHost()]).then(
      ({ stdout }) => stdout.trim(),
      () => "",
    );
  const token = GITHUB_TOKEN || GH_TOKEN || (await fromCli());
  if (!token) throw new Failure("There is no GitHub token.", "Set GITHUB_TOKEN, or run `gh auth login`.");
  return connectGitHub(repository, { token, baseUrl: GITHUB_API_URL });
}

/** A URL never chooses where the token goes: only GITHUB_API_URL does. */
export function threadAt(url: string): { repository: string; number: number } {
  const [, host, repository, number] =
    /^<?(?:(?:https?:\/\/)?(?:www\.)?([^/]+)\/)??([\w.-]+\/[\w.-]+)(?:\/(?:pull|issues)\/|#)(\d+)/.exec(url.trim()) ??
    [];
  if (!repository)
    throw new Failure(
      `${url} is not the URL of a pull request or an issue.`,
      "Give one like https://github.com/OWNER/REPO/pull/12.",
    );
  if (host && !process.env.GITHUB_API_URL && host !== apiHost())
    throw new Failure(`${host} is not github.com.`, `Set GITHUB_API_URL=https://${host}/api/v3.`);
  return { repository, number: Number(number) };
}
