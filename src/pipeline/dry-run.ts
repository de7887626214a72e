import { randomUUID } from "node:crypto";
import type { Typed } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { createAccessCheck } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import { openRepository } from "../github/repository.ts";
import { memoryJournal } from "../meeting/journal.ts";
import type { Subject } from "../packet/ports.ts";
import type { Report } from "../report/report.ts";
import { History } from "../state/history.ts";
import { loadConfig, readCommand } from "./2-load-config.ts";
import { pullsOf, sceneOf, subjectOf } from "./5-gather-input.ts";
import { deliberate, type Sitting } from "./7-run-mode.ts";
import { configTextOf, openDesk } from "./handle-request.ts";

type Means = Pick<Sitting, "model" | "signal" | "onProgress">;

const asker = () => ({ by: "you", at: new Date().toISOString() });

const sit = (means: Means, sitting: Pick<Sitting, "command" | "config" | "subject" | "input">): Promise<Report> =>
  deliberate({
    ...means,
    ...sitting,
    run: randomUUID(),
    journal: memoryJournal(),
    capCents: sitting.config.budget.per_run * 100,
    checkpoint: async () => {},
    startedAt: Date.now(),
  });

/** A run on a local checkout. */
export async function dryRunCheckout(typed: Typed, subject: Subject, means: Means): Promise<Report> {
  const [configText] = (await subject.repository.readMany(subject.trusted, [...CONFIG_PATHS])).values();
  const config = loadConfig(configText);
  const command = readCommand(typed, config, "checkout");
  if (!command.topic && !(await subject.change()))
    throw new Failure("There is no change to review.", "Ask a question, or give `--base REF`.");
  return sit(means, { command, config, subject, input: { ...asker(), earlierFindings: [], past: [], dryRun: true } });
}

/** A run on a pull request or an issue that writes nothing there, and so reads the whole change. */
export async function dryRunConversation(typed: Typed, github: GitHub, number: number, means: Means): Promise<Report> {
  const { thread } = await openDesk(github, number);
  const repository = openRepository(github, thread.repository.kilobytes);
  try {
    const config = loadConfig(await configTextOf(thread, repository));
    const command = readCommand(typed, config, thread.pull ? "pull request" : "issue");
    const subject = subjectOf(github, thread, repository);
    // Only those who can push may ask who else can.
    const known = createAccessCheck(github);
    const pulls = pullsOf(github, subject, (login, least) => known(login, least).catch(() => false), config);
    const { input } = await sceneOf(
      { ...asker(), run: "", command, auto: false },
      thread,
      new History(thread),
      github,
      pulls.mayCommand,
    );
    return await sit(means, { command, config, subject, input: { ...input, pulls, dryRun: true } });
  } finally {
    await repository.close();
  }
}
