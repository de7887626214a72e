import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { textOf } from "../common/bytes.ts";
import { digest } from "../common/digest.ts";
import { Cancelled, Failure, messageOf } from "../common/failure.ts";
import { openCheckout } from "../git/checkout.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { connectModels } from "../model/connect.ts";
import { dryRunCheckout, dryRunConversation } from "../pipeline/dry-run.ts";
import { handleRequest } from "../pipeline/handle-request.ts";
import { publicReport } from "../report/json.ts";
import type { Report } from "../report/report.ts";
import { readArguments } from "./arguments.ts";
import { githubFor, threadAt } from "./github.ts";
import { startProgress, verdictText } from "./terminal.ts";

async function readDiff(file: string): Promise<string> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file)).catch((error) => {
    throw new Failure(`The diff cannot be opened: ${messageOf(error)}.`);
  });
  return (
    textOf(bytes) ??
    Promise.reject(new Failure(`${file} is not a text file.`, "Make a diff with `git diff --output=FILE`."))
  );
}

/** `council [topic]` and `council huddle [topic]`. Gives the exit code. */
export async function review(args: string[]): Promise<number> {
  const { options, typed } = readArguments(args);
  const stop = new AbortController();
  const diff = options.diff && (await readDiff(options.diff));
  process.once("SIGINT", () => stop.abort(new Cancelled("The run was cancelled.")));
  const progress = startProgress();
  const model = connectModels(process.env);
  const means = { model, signal: stop.signal, onProgress: progress.show };

  function print(report: Report): number {
    progress.stop();
    process.stdout.write(options.json ? `${JSON.stringify(publicReport(report), null, 2)}\n` : verdictText(report));
    return report.failure ? 1 : 0;
  }

  try {
    if (!options.on)
      return print(
        await dryRunCheckout(typed, await openCheckout({ cwd: process.cwd(), base: options.base, diff }), means),
      );
    const { repository, number } = threadAt(options.on);
    const github = await githubFor(repository);
    if (!options.post) return print(await dryRunConversation(typed, github, number, means));

    const { viewer } = await github.octokit.graphql<{ viewer: { login: string } }>("query Viewer { viewer { login } }");
    const request = {
      id: digest(randomUUID()),
      repository,
      number,
      kind: "command" as const,
      typed,
      by: viewer.login,
      at: new Date().toISOString(),
    };
    const { end, notice, url, report } = await handleRequest(request, {
      ...means,
      github,
      journal: memoryJournal(),
      onReport: (report) => void print(report),
    });
    progress.stop();
    console.error([!report && notice, url && `Posted ${url}`].filter(Boolean).join("\n"));
    return end === "failed" || report?.failure ? 1 : 0;
  } finally {
    progress.stop();
  }
}
