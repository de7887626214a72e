import { readFile } from "node:fs/promises";
import * as core from "@actions/core";
import { Cancelled } from "../common/failure.ts";
import { useProxy } from "../common/proxy.ts";
import { connectGitHub } from "../github/client.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { connectModels } from "../model/connect.ts";
import { type Env, secretsIn } from "../model/settings.ts";
import { type Payload, parseEvent, type Request } from "../pipeline/1-parse-event.ts";
import { asFailure, giveUp } from "../pipeline/give-up.ts";
import { handleRequest } from "../pipeline/handle-request.ts";
import type { Result } from "../pipeline/services.ts";
import type { Report } from "../report/report.ts";
import { log } from "./log.ts";
import { outputsOf, writeSummary } from "./outputs.ts";

type Event = Payload & { pull_request?: { head?: { repo?: { full_name: string } | null } } };

/** Each of these inputs stands for a variable, and wins over it. */
const VARIABLES = {
  "anthropic-api-key": "ANTHROPIC_API_KEY",
  "openai-api-key": "OPENAI_API_KEY",
  provider: "COUNCIL_PROVIDER",
};

function modelEnvironment(): Env {
  const given = Object.entries(VARIABLES).filter(([input]) => core.getInput(input));
  return { ...process.env, ...Object.fromEntries(given.map(([input, variable]) => [variable, core.getInput(input)])) };
}

/** On these runs GitHub withholds secrets, and gives a token that cannot write. */
function powerlessRun(name: string, { pull_request, repository, sender }: Event, env: Env): string | undefined {
  if (!pull_request) return undefined;
  const isFork = pull_request.head?.repo?.full_name !== repository?.full_name;
  if (isFork && name !== "pull_request_target") return "a pull request from a fork";
  const hasKey = secretsIn(env).length > 0;
  return sender?.login === "dependabot[bot]" && !hasKey ? "a run that Dependabot starts" : undefined;
}

/** The runner kills the job ten seconds after this signal, which is time enough to say what was spent. */
function cancellation(): AbortSignal {
  const stop = new AbortController();
  const reason = new Cancelled("The workflow run was cancelled.", "What was said until then is below.");
  process.once("SIGINT", () => stop.abort(reason));
  return stop.signal;
}

async function run(request: Request, env: Env): Promise<Result> {
  await useProxy(process.env);
  const token = core.getInput("github-token", { required: true });
  const github = connectGitHub(request.repository, { token, baseUrl: process.env.GITHUB_API_URL });
  const configToken = core.getInput("config-token") || undefined;
  const reports: Report[] = [];
  try {
    return await handleRequest(request, {
      github,
      model: connectModels(env),
      journal: memoryJournal(),
      signal: cancellation(),
      configToken,
      onWarning: log.warning,
      onError: log.stack,
      onReport: (report) => void reports.push(report),
    });
  } catch (error) {
    log.stack(error);
    const spentCents = reports.at(-1)?.minutes.cents;
    await giveUp(request, github, error, spentCents, configToken).catch(() =>
      log.warning("The failure could not be posted either."),
    );
    const { message, fix } = asFailure(error);
    return { end: "failed", notice: `${message} ${fix}` };
  } finally {
    // This comes last so that it does not hold up the review. It keeps a verdict that could not be posted.
    for (const report of reports) await writeSummary(report);
  }
}

export async function handleEvent(): Promise<Result> {
  const { GITHUB_EVENT_NAME: name = "", GITHUB_EVENT_PATH: path = "" } = process.env;
  const event: Event = JSON.parse(await readFile(path, "utf8"));
  const request = parseEvent(name, event);
  if (!request) return { end: "skipped" };
  const env = modelEnvironment();
  const powerless = powerlessRun(name, event, env);
  if (!powerless) return run(request, env);
  return {
    end: "skipped",
    notice: `GitHub gives ${powerless} no key and no write access, so Council cannot act here. Comment /council in the pull request's main conversation instead.`,
  };
}

export function setOutputs(result: Result): void {
  const { end, notice, url } = result;
  for (const [name, value] of Object.entries(outputsOf(result))) core.setOutput(name, value);
  if (end === "failed") log.failure(notice ?? "Council failed.");
  else if (notice) log.notice(notice);
  if (url) log.info(`Posted ${url}`);
}
