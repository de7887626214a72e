import { readFile } from "node:fs/promises";
import * as core from "@actions/core";
import { Cancelled } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { connectGitHub } from "../github/client.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { connectModels } from "../model/connect.ts";
import { type Payload, parseEvent } from "../pipeline/1-parse-event.ts";
import { asFailure, giveUp, handleRequest } from "../pipeline/handle-request.ts";
import type { Result } from "../pipeline/services.ts";
import { printable } from "../report/inert.ts";
import { publicReport } from "../report/json.ts";
import { render } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { verdict } from "../report/verdict.ts";

const MAX_SUMMARY_BYTES = 1_000_000;
/** A job's outputs hold 1 MB, counted in UTF-16. */
const MAX_OUTPUT_CHARS = 400_000;

type Event = Payload & { pull_request?: { head?: { repo?: { full_name: string } | null } } };

/** The runner reads `##[` anywhere in a line as a command. `@actions/core` escapes the line breaks that `::` needs. */
const loggable = (text: string): string => printable(masked(text)).replaceAll("##[", "##\u200b[");

/** On these runs GitHub withholds secrets, and gives a token that cannot write. */
function whyPowerless(name: string, { pull_request, repository, sender }: Event): string | undefined {
  if (!pull_request) return undefined;
  const fork = name !== "pull_request_target" && pull_request.head?.repo?.full_name !== repository?.full_name;
  const who = fork
    ? "a pull request from a fork"
    : sender?.login === "dependabot[bot]" && !core.getInput("anthropic-api-key") && "a run that Dependabot starts";
  return who
    ? `GitHub gives ${who} no key and no write access, so Council cannot act here. Comment /council in the pull request's main conversation instead.`
    : undefined;
}

async function summarise(report: Report): Promise<void> {
  if (!process.env.GITHUB_STEP_SUMMARY) return;
  const { body, appendix } = verdict(report);
  let bytes = 0;
  const fitting = render([...body, ...appendix], { said: report.minutes.said }).filter((chunk) => {
    bytes += Buffer.byteLength(chunk) + 2;
    return bytes < MAX_SUMMARY_BYTES / 2;
  });
  await core.summary.addRaw(`${fitting.join("\n\n")}\n\n`).write();
}

function conclude({ end, notice, url = "", blockers, unread, report }: Result): void {
  const json = JSON.stringify(report ? publicReport(report) : null);
  core.setOutput("review-url", url);
  // Unknown is not zero: a gate on these must not pass because the thread was never read.
  core.setOutput("blockers", blockers ?? "");
  core.setOutput("unread", unread ?? "");
  core.setOutput(
    "report",
    json.length > MAX_OUTPUT_CHARS && report ? { ...publicReport(report), positions: [], verdict: null } : json,
  );
  if (end === "failed") core.setFailed(loggable(notice ?? "Council failed."));
  else if (notice) core.notice(loggable(notice));
  if (url) core.info(loggable(`Posted ${url}`));
}

export async function action(): Promise<void> {
  const { GITHUB_EVENT_NAME: name = "", GITHUB_EVENT_PATH: path = "", GITHUB_API_URL, ANTHROPIC_API_KEY } = process.env;
  const event: Event = JSON.parse(await readFile(path, "utf8"));
  const request = parseEvent(name, event);
  if (!request) return conclude({ end: "skipped" });
  const powerless = whyPowerless(name, event);
  if (powerless) return conclude({ end: "skipped", notice: powerless });

  // The runner kills the job ten seconds after this signal, which is time enough to say what was spent.
  const stop = new AbortController();
  process.once("SIGINT", () =>
    stop.abort(new Cancelled("The workflow run was cancelled.", "What was said until then is below.")),
  );
  const github = connectGitHub(request.repository, {
    token: core.getInput("github-token", { required: true }),
    baseUrl: GITHUB_API_URL,
  });
  let cents: number | undefined;
  try {
    const result = await handleRequest(request, {
      github,
      model: connectModels({
        ...process.env,
        ANTHROPIC_API_KEY: core.getInput("anthropic-api-key") || ANTHROPIC_API_KEY,
      }),
      journal: memoryJournal(),
      signal: stop.signal,
      onWarning: (message) => core.warning(loggable(message)),
      onReport(report) {
        cents = report.minutes.cents;
        return summarise(report);
      },
    });
    conclude(result);
  } catch (error) {
    const { message, fix } = asFailure(error);
    core.setFailed(loggable(`${message} ${fix}`));
    await giveUp(request, github, error, cents).catch(() => core.warning("The failure could not be posted either."));
  }
}
