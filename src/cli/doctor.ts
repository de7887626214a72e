import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import { textOf } from "../common/bytes.ts";
import { explain, Failure, messageOf } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import { masked } from "../common/secrets.ts";
import { capitalised } from "../common/text.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { gitIfAny } from "../git/git.ts";
import { connect, problemOf } from "../model/providers/anthropic.ts";
import { loadConfig } from "../pipeline/2-load-config.ts";
import { modelsOf } from "../pipeline/seat-models.ts";
import { printable } from "../report/inert.ts";
import { githubFor } from "./github.ts";
import { WORKFLOW_PATH } from "./workflow.ts";

const NEEDED = { contents: "read", issues: "write", "pull-requests": "write" };

async function readFirst(root: string, paths: readonly string[]): Promise<string | undefined> {
  const texts = await Promise.all(paths.map((path) => readFile(join(root, path)).then(textOf, () => undefined)));
  return texts.find((text) => text !== undefined);
}

async function checkModel(id: string): Promise<string> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL } = process.env;
  const client = await connect({ apiKey, baseURL });
  await client.models.retrieve(id, {}, { timeout: 15_000 }).catch((error) => {
    const { why, fix } = problemOf(error, id, apiKey);
    throw new Failure(`${why}.`, fix);
  });
  return `the key can use ${id}`;
}

async function checkToken(root: string): Promise<string> {
  const remote = await gitIfAny(root, "remote", "get-url", "origin");
  const repository = process.env.GITHUB_REPOSITORY || /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(remote ?? "")?.[1];
  if (!repository)
    throw new Failure("this checkout has no remote called origin.", "Add one, or set GITHUB_REPOSITORY=OWNER/REPO.");
  const { octokit, owner, repo } = await githubFor(repository);
  const { data, headers } = await octokit.rest.repos.get({ owner, repo }).catch((error) => {
    throw new Failure(
      `the token cannot read ${repository} (${messageOf(error)}).`,
      "Use a token that has not expired and has access to it.",
    );
  });
  // Only classic tokens state their scopes.
  const scopes = headers["x-oauth-scopes"]?.split(/,\s*/);
  if (scopes && !scopes.includes("repo") && (data.private || !scopes.includes("public_repo"))) {
    throw new Failure(
      "the token lacks the scope `repo`, so `--post` cannot write.",
      "Run `gh auth refresh -s repo`, or make a token with that scope.",
    );
  }
  if (data.permissions?.pull && !data.permissions.push)
    throw new Failure(`its owner has no write access to ${repository}, so may not give commands.`, "Ask a maintainer.");
  return `it can read ${repository}${scopes ? " and post there" : "; for --post it also needs write access to issues and pull requests, which GitHub does not show"}`;
}

type Grants = { permissions?: string | Record<string, string> };

async function checkWorkflow(root: string): Promise<string> {
  const text = await readFirst(root, [WORKFLOW_PATH, WORKFLOW_PATH.replace(/yml$/, "yaml")]);
  if (!text) return "there is none. The App and the CLI need none, and `council init` writes one for the Action";
  const workflow: Grants & { jobs?: Record<string, Grants> } = parse(text);
  const job = Object.values(workflow.jobs ?? {}).find((each) => JSON.stringify(each).includes("anthropic-api-key"));
  if (!job) throw new Failure("no step is given `anthropic-api-key`.", "Delete the file and run `council init`.");
  const granted = job.permissions ?? workflow.permissions ?? {};
  const has = (scope: string): string | undefined =>
    typeof granted === "string" ? granted.replace("-all", "") : granted[scope];
  const missing = Object.entries(NEEDED).filter(([scope, level]) => has(scope) !== level && has(scope) !== "write");
  if (missing.length)
    throw new Failure(
      "its token lacks permissions.",
      `Under \`permissions\`, add ${missing.map((pair) => pair.join(": ")).join(", ")}.`,
    );
  return "its token has the permissions that Council needs";
}

/** Checks the set-up without spending or writing anything. */
export async function doctor(): Promise<number> {
  const root = (await gitIfAny(process.cwd(), "rev-parse", "--show-toplevel")) ?? process.cwd();
  const text = await readFirst(root, CONFIG_PATHS);
  const loading = (async () => loadConfig(text))();
  const models = unique(Object.values(modelsOf(await loading.catch(() => loadConfig(undefined)))).map(({ id }) => id));
  const checks: [string, Promise<string>][] = [
    ["config", loading.then(() => (text === undefined ? "there is none, so the defaults apply" : "it is valid"))],
    ...models.map((id): [string, Promise<string>] => ["model", checkModel(id)]),
    ["token", checkToken(root)],
    ["workflow", checkWorkflow(root)],
  ];
  const results = await Promise.allSettled(checks.map(([, check]) => check));
  const lines = results.map((result, index) => {
    const name = capitalised(checks[index]?.[0] ?? "");
    if (result.status === "fulfilled") return `ok    ${name}: ${result.value}.`;
    const { cause, fix } = explain(result.reason);
    return `FAIL  ${name}: ${cause}\n      ${fix}`;
  });
  console.log(printable(masked(unique(lines).join("\n"))));
  return results.some(({ status }) => status === "rejected") ? 1 : 0;
}
