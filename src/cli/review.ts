import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Typed, Verb } from "../command/find.ts";
import { textOf } from "../common/bytes.ts";
import { digest } from "../common/digest.ts";
import { Cancelled, Failure, messageOf } from "../common/failure.ts";
import { openCheckout } from "../git/checkout.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { connectModels } from "../model/connect.ts";
import { dryRunCheckout, dryRunConversation } from "../pipeline/dry-run.ts";
import { handleRequest } from "../pipeline/handle-request.ts";
import type { Services } from "../pipeline/services.ts";
import { publicReport, publicStanding } from "../report/json.ts";
import type { Report } from "../report/report.ts";
import { conversationAt, findParents, githubFor } from "./github.ts";
import type { Options } from "./options.ts";
import { log, logStack, printMarkdown } from "./output.ts";
import { exitCodeFor, formatOf, printData } from "./result.ts";
import { asComment, refuseClashes } from "./review-arguments.ts";
import { type Progress, startProgress, verdictMarkdown } from "./terminal.ts";

type Run = {
  typed: Typed;
  options: Options;
  progress: Progress;
  means: Required<Pick<Services, "model" | "signal" | "onProgress" | "onError">>;
};

async function readDiff(file: string): Promise<string> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error) => {
    throw new Failure(`The diff cannot be opened: ${messageOf(error)}.`);
  });
  const text = textOf(bytes);
  if (text === undefined)
    throw new Failure(`${file} is not a text file.`, "Make a diff with `git diff --output=FILE`.");
  return text;
}

function print(report: Report, { options, progress }: Run): void {
  progress.stop();
  const format = formatOf(options);
  if (format === "text") printMarkdown(verdictMarkdown(report));
  else printData(publicReport(report), format);
}

function finish(report: Report, run: Run): number {
  print(report, run);
  return exitCodeFor(publicReport(report), run.options);
}

/** No line is unread where there is none, so a hook lets this pass. */
function nothingToReview({ options, progress }: Run): number {
  progress.stop();
  log("Nothing to review: no commit here is missing from the base.");
  const format = formatOf(options);
  if (format !== "text") printData({ ...publicStanding(undefined), state: "passed", unreviewed: null }, format);
  return 0;
}

async function reviewCheckout(run: Run, diff: string | undefined): Promise<number> {
  const { base, committed } = run.options;
  // A question can do without a base. A hook cannot: it would find nothing to review, and pass.
  const question = !committed && run.typed.rest.trim() !== "";
  const [subject, parents] = await Promise.all([
    openCheckout({ cwd: process.cwd(), base, diff, committed, question }),
    findParents(),
  ]);
  if (committed && !(await subject.change())) return nothingToReview(run);
  return finish(await dryRunCheckout(run.typed, subject, { ...run.means, parents }), run);
}

async function reviewConversation(run: Run, url: string): Promise<number> {
  const { repository, number } = conversationAt(url);
  return finish(await dryRunConversation(run.typed, await githubFor(repository), number, run.means), run);
}

async function reviewAndPost(run: Run, url: string): Promise<number> {
  const { typed, options, progress, means } = run;
  const { repository, number } = conversationAt(url);
  const github = await githubFor(repository);
  const { viewer } = await github.octokit.graphql<{ viewer: { login: string } }>("query Viewer { viewer { login } }");
  const result = await handleRequest(
    {
      id: digest(randomUUID()),
      repository,
      number,
      kind: "command",
      typed,
      by: viewer.login,
      at: new Date().toISOString(),
    },
    {
      ...means,
      github,
      journal: memoryJournal(),
      personal: true,
      onWarning: log,
      onReport: (report) => print(report, run),
    },
  );
  progress.stop();

  const { report, standing, notice } = result;
  const data = report ? publicReport(report, standing) : publicStanding(standing);
  const format = formatOf(options);
  if (!report && format !== "text") printData(data, format);
  if (!report && notice) log(notice);
  if (result.url) log(`Posted ${result.url}`);
  if (result.refused) return 1;
  const code = exitCodeFor(data, options);
  return code === 0 && result.end === "failed" ? 1 : code;
}

/** `council [topic]` and `council huddle [topic]`. Gives the exit code. */
export async function review(verb: Verb, options: Options, words: string[]): Promise<number> {
  refuseClashes(options);
  const diff = options.diff && (await readDiff(options.diff));
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort(new Cancelled("The run was cancelled.")));
  const model = connectModels(process.env);
  const progress = startProgress();
  const means = { model, signal: stop.signal, onProgress: progress.show, onError: logStack };
  const run = { typed: asComment(verb, words), options, progress, means };
  try {
    if (!options.on) return await reviewCheckout(run, diff);
    return await (options.post ? reviewAndPost(run, options.on) : reviewConversation(run, options.on));
  } finally {
    progress.stop();
  }
}
