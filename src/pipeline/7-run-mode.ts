import { randomBytes } from "node:crypto";
import { Cancelled, explain, Failure, Interrupted } from "../common/failure.ts";
import type { Config } from "../config/schema.ts";
import { weighs } from "../findings/finding.ts";
import { keepRaised } from "../findings/keep-raised.ts";
import { stepsOf } from "../meeting/journal.ts";
import { openMeeting } from "../meeting/meeting.ts";
import type { Meeting, Setup } from "../meeting/types.ts";
import type { Repository } from "../packet/ports.ts";
import type { Pulls } from "../packet/pulls.ts";
import { type Source, sourceOf } from "../packet/source.ts";
import type { Minutes, Outcome, Report } from "../report/report.ts";
import { systemPrompt } from "../rounds/system-prompt.ts";
import { needsNoReview } from "../state/standing.ts";
import { flagsOf, modeOf } from "./3-select-mode.ts";
import type { Gathered } from "./6-gather-input.ts";
import type { Job } from "./job.ts";
import { modelsOf, personasOf } from "./seat-models.ts";
import type { Services } from "./services.ts";

/** What a mode runs with, on GitHub or in a checkout. */
export type RunSetup = Pick<Setup, "model" | "capCents" | "journal" | "signal" | "checkpoint" | "onProgress"> &
  Pick<Services, "onError" | "spentBeforeCents"> & {
    config: Config;
    repository: Repository;
    pulls?: Pulls;
    dryRun: boolean;
  };

/** How a run ended, and what it decided about findings either way. */
export type Ending = Pick<Report, "outcome" | "failure"> & Pick<Outcome, "findings" | "settled"> & { minutes: Minutes };

const NOTHING_TO_REVIEW: Outcome = { method: "", blocks: [], idle: true };

function hasNothingToReview({ command }: Job, { state, input }: Gathered): boolean {
  const isReview = modeOf(command).reviews === true && command.topic === "";
  return isReview && state !== undefined && needsNoReview(state) && !input.earlierFindings.some(weighs);
}

function callMode(
  meeting: Meeting,
  source: Source,
  { command }: Job,
  { input }: Gathered,
  setup: RunSetup,
): Promise<Outcome> {
  const { config, repository, pulls, dryRun } = setup;
  const mode = modeOf(command);
  if (mode.reviews) repository.prepare?.(source.packet.commit);
  const settings = { personas: personasOf(config), huddle: config.huddle, seats: config.seats, effort: config.effort };
  return mode.run(meeting, { ...input, source, flags: flagsOf(command), settings, pulls, dryRun });
}

/** A mode that throws still ends with its minutes, and with what its seats had raised. Only `Interrupted` gets out. */
export async function runMode(job: Job, gathered: Gathered, setup: RunSetup): Promise<Ending> {
  const { packet, failure, input } = gathered;
  const { config, signal } = setup;
  const { meeting, minutes } = openMeeting({
    ...setup,
    run: job.run,
    models: modelsOf(config),
    system: systemPrompt(config.language, input.at),
    seal: await stepsOf(setup.journal)("seal", () => randomBytes(6).toString("hex")),
    timeoutMs: config.call_timeout_seconds * 1000,
  });
  if (!packet) return { failure: failure && { ...failure, cancelled: false }, minutes: minutes() };
  if (hasNothingToReview(job, gathered)) return { outcome: NOTHING_TO_REVIEW, minutes: minutes() };

  const source = sourceOf(packet, setup.repository);
  try {
    const outcome = await callMode(meeting, source, job, gathered, setup);
    return { outcome, findings: outcome.findings, settled: outcome.settled, minutes: minutes() };
  } catch (error) {
    const cause = signal.aborted ? signal.reason : error;
    if (cause instanceof Interrupted) throw cause;
    if (error instanceof Interrupted) throw error;
    if (!(cause instanceof Failure)) setup.onError?.(cause);
    const raised = await keepRaised(meeting, source, minutes(), input.earlierFindings);
    return { ...raised, failure: { ...explain(cause), cancelled: cause instanceof Cancelled }, minutes: minutes() };
  }
}
