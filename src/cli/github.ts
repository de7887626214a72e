import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Failure } from "../common/failure.ts";
import type { Parents } from "../config/extends.ts";
import { connectGitHub, type GitHub } from "../github/client.ts";
import { parentConfigReader } from "../github/parent-config.ts";
import { findRemote } from "./remote.ts";

/** Whose records a person's token believes, unless `--account` names another. */
export const ACTIONS_ACCOUNT = "github-actions[bot]";

/** The host whose API this is: github.com for api.github.com. */
const apiHost = (): string =>
  new URL(process.env.GITHUB_API_URL || "https://api.github.com").hostname.replace(/^api\./, "");

async function askGhForToken(): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)("gh", ["auth", "token", "--hostname", apiHost()]);
    return stdout.trim();
  } catch {
    return "";
  }
}

export async function githubFor(repository: string): Promise<GitHub> {
  const { GITHUB_TOKEN, GH_TOKEN, GITHUB_API_URL } = process.env;
  const token = GITHUB_TOKEN || GH_TOKEN || (await askGhForToken());
  if (!token) throw new Failure("There is no GitHub token.", "Set GITHUB_TOKEN, or run `gh auth login`.");
  return connectGitHub(repository, { token, baseUrl: GITHUB_API_URL });
}

/** OWNER/REPO of this checkout. */
export async function repositoryHere(): Promise<string> {
  const repository = process.env.GITHUB_REPOSITORY || (await findRemote("origin"))?.repository;
  if (repository) return repository;
  throw new Failure("This checkout has no remote called origin.", "Add one, or set GITHUB_REPOSITORY=OWNER/REPO.");
}

async function readParent(repository: string, paths: readonly string[]): ReturnType<Parents["read"]> {
  const github = await githubFor(repository).catch(({ fix }: Failure) => {
    throw new Failure(`The config extends ${repository}, and there is no GitHub token to read that with.`, fix);
  });
  return parentConfigReader(github)(repository, paths);
}

/** In the checkout of a fork, the config is that of `upstream`, and so is the owner whose configs it may extend. */
export async function findParents(): Promise<Parents> {
  const [upstream, origin] = await Promise.all([findRemote("upstream"), findRemote("origin")]);
  const repository = process.env.GITHUB_REPOSITORY || (upstream ?? origin)?.repository;
  return { owner: repository?.split("/")[0], read: readParent };
}

/** A link with or without its scheme, or OWNER/REPO#12. */
const CONVERSATION = /^<?(?:(?:https?:\/\/)?(?:www\.)?([^/]+)\/)??([\w.-]+\/[\w.-]+)(?:\/(?:pull|issues)\/|#)(\d+)/;

/** A URL never chooses where the token goes: only GITHUB_API_URL does. */
export function conversationAt(url: string): { repository: string; number: number } {
  const [, host, repository, number] = CONVERSATION.exec(url.trim()) ?? [];
  if (!repository) {
    throw new Failure(
      `${url} is not the URL of a pull request or an issue.`,
      "Give one like https://github.com/OWNER/REPO/pull/12.",
    );
  }
  if (host && !process.env.GITHUB_API_URL && host !== apiHost())
    throw new Failure(`${host} is not github.com.`, `Set GITHUB_API_URL=https://${host}/api/v3.`);
  return { repository, number: Number(number) };
}
