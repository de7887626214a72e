import { gitIfAny } from "../git/git.ts";

export type Remote = { host: string; repository: string };

/** `https://HOST/…`, `ssh://git@HOST:22/…` and `git@HOST:…` */
const HOST = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^/:]*)/i;
const REPOSITORY = /([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

export function parseRemote(url: string): Remote | undefined {
  const repository = REPOSITORY.exec(url)?.[1];
  const host = HOST.exec(url)?.[1] ?? "";
  return repository ? { host: host.toLowerCase(), repository } : undefined;
}

export async function findRemote(name: string): Promise<Remote | undefined> {
  const url = await gitIfAny(process.cwd(), "remote", "get-url", name);
  return parseRemote(url ?? "");
}

/** GitHub's own hosts, and the SSH aliases that people give them, such as `github.com-work`. */
const CLOUD = /^(www\.|ssh\.)?github\.com(-|$)|\.ghe\.com$|\.github\.com$/;

export function isEnterpriseServer(remote: Remote | undefined, apiUrl = ""): boolean {
  if (/\/api\/v3\/?$/.test(apiUrl)) return true;
  const host = remote?.host ?? "";
  return /\w\.\w/.test(host) && !CLOUD.test(host);
}
