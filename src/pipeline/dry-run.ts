import { randomUUID } from "node:crypto";
import { readDirect } from "../command/direct.ts";
import type { Typed } from "../command/find.ts";
import { Failure } from "../common/failure.ts";
import type { Parents } from "../config/extends.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import type { Config } from "../config/schema.ts";
import { createAccessCheck, type HasAccess } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { loadLocalMemory } from "../memory/load.ts";
import type { Place } from "../modes/table.ts";
import { buildPacket } from "../packet/packet.ts";
import type { Subject } from "../packet/ports.ts";
import { readChange } from "../packet/read-change.ts";
import type { Report, Standing } from "../report/report.ts";
import { readConfig } from "./2-load-config.ts";
import { selectMode } from "./3-select-mode.ts";
import { placeOf } from "./4-plan-jobs.ts";
import { type Gathered, gatherInput, openAllPulls } from "./6-gather-input.ts";
import { type RunSetup, runMode } from "./7-run-mode.ts";
import { buildReport } from "./8-build-report.ts";
import { type Context, withContext } from "./context.ts";
import type { Job } from "./job.ts";
import { standingNow, stateOf } from "./read-current.ts";
import { recallFor } from "./recall.ts";
import { partTokens } from "./seat-models.ts";

// Runs that write nothing, and so read the whole change.

type Means = Pick<RunSetup, "model" | "signal" | "onProgress" | "onError">;

const NO_HISTORY = { reviews: [], lostReviews: false, acceptances: [] };

function toJob(typed: Typed, config: Config, place: Place): Job {
  const direct = readDirect(typed);
  if (direct)
    throw new Failure(
      direct.name === "hint" ? direct.text : "That command writes on GitHub.",
      "Give it with --on URL --post.",
    );
  return {
    run: randomUUID(),
    command: selectMode(typed, config, place),
    by: "you",
    at: new Date().toISOString(),
    auto: false,
  };
}

async function run(
  job: Job,
  gathered: Gathered,
  setup: Means & Pick<RunSetup, "config" | "repository" | "pulls">,
): Promise<Report> {
  const { config } = setup;
  const unsaved = { journal: memoryJournal(), checkpoint: async () => {}, dryRun: true };
  const ending = await runMode(job, gathered, { ...setup, ...unsaved, capCents: config.budget.per_run * 100 });
  return buildReport(job, gathered, ending, { config, history: NO_HISTORY, startedAt: Date.parse(job.at) }).report;
}

export async function dryRunCheckout(
  typed: Typed,
  subject: Subject,
  means: Means & { parents: Parents },
): Promise<Report> {
  const { repository, trusted } = subject;
  const [configText] = (await repository.readMany(trusted, [...CONFIG_PATHS])).values();
  const config = await readConfig(configText, means.parents);
  const job = toJob(typed, config, "checkout");
  const { topic } = job.command;
  const [change, memory] = await Promise.all([readChange(subject, config), loadLocalMemory(repository, trusted)]);
  if (!topic && !change.isChange)
    throw new Failure("There is no change to review.", "Ask a question, or give `--base REF`.");

  const packet = buildPacket(subject, {
    change,
    topic,
    instructions: config.instructions,
    partTokens: partTokens(config),
    memory: recallFor(memory, change, topic, subject.discussion),
  });
  const input = { by: job.by, at: job.at, earlierFindings: [], past: [] };
  const state = change.isChange ? stateOf(change, "") : undefined;
  return run(job, { packet, state, input }, { ...means, config, repository });
}

function asReader<T>(
  github: GitHub,
  number: number,
  account: string | undefined,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  // Only those who can push may ask who else can.
  const check = createAccessCheck(github);
  const hasAccess: HasAccess = (login, least) => check(login, least).catch(() => false);
  return withContext(number, { github, journal: memoryJournal(), hasAccess, account }, (context) =>
    context.configMistake ? Promise.reject(context.configMistake) : work(context),
  );
}

export function dryRunConversation(typed: Typed, github: GitHub, number: number, means: Means): Promise<Report> {
  return asReader(github, number, undefined, async (context) => {
    const { conversation, history, config, repository } = context;
    const job = toJob(typed, config, placeOf(conversation));
    const gathered = await gatherInput(job, { ...context, history: { ...history, reviews: [] } });
    return run(job, gathered, { ...means, config, repository, pulls: await openAllPulls(context) });
  });
}

/** Where a pull request stands by the records of `account`. It calls no model. */
export function readStanding(github: GitHub, number: number, { account }: { account: string }): Promise<Standing> {
  return asReader(github, number, account, async ({ history, config, readCurrent }) => {
    const standing = standingNow(await readCurrent(), history, config);
    if (!standing) throw new Failure("An issue has no findings.", "Give the URL of a pull request.");
    return standing;
  });
}
