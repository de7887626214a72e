import { randomUUID } from "node:crypto";
import type { Typed } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { accessOf } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import { openRepository } from "../github/repository.ts";
import { memoryJournal } from "../meeting/journal.ts";
import type { Subject } from "../packet/subject.ts";
import type { Report } from "../report/report.ts";
import { deliberate, type Sitting } from "./deliberate.ts";
import { configTextOf, openDesk } from "./handle.ts";
import { History } from "./history.ts";
import { pullsOf, sceneOf, subjectOf } from "./scene.ts";
import { loadConfig, readCommand } from "./settings.ts";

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
export async function previewCheckout(typed: Typed, subject: Subject, means: Means): Promise<Report> {
  const [configText] = (await subject.repository.readMany(subject.trusted, [...CONFIG_PATHS])).values();
  const config = loadConfig(configText);
  const command = readCommand(typed, config, "checkout");
  if (!command.topic && !(await subject.change()))
    throw new Failure("There is no change to review.", "Ask a question, or give `--base REF`.");
  return sit(means, { command, config, subject, input: { ...asker(), standing: [], past: [], dryRun: true } });
}

/** A run on a pull request or an issue that writes nothing there, and so reads the whole change. */
export async function previewThread(typed: Typed, github: GitHub, number: number, means: Means): Promise<Report> {
  const { thread } = await openDesk(github, number);
  const repository = openRepository(github, thread.repository.kilobytes);
  try {
    const config = loadConfig(await configTextOf(thread, repository));
    const command = readCommand(typed, config, thread.pull ? "pull request" : "issue");
    const subject = subjectOf(github, thread, repository);
    // Only those who can push may ask who else can.
    const known = accessOf(github);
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
