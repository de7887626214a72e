import type { Typed } from "../../command/find.ts";
import { digest } from "../../common/digest.ts";
import { Failure } from "../../common/failure.ts";
import type { Conversation } from "../../github/conversation.ts";
import { type History, isAnswered } from "../../state/history.ts";
import type { Request } from "../1-parse-event.ts";
import { findConfigured, labelCommands } from "../2-load-config.ts";
import { kindOf, selectMode } from "../3-select-mode.ts";
import { type Answer, denial, failureAnswer } from "../answer.ts";
import type { Context } from "../context.ts";
import type { Job } from "../job.ts";
import { readAutoChoice } from "./auto.ts";

type Trigger = Extract<Request, { kind: "label" | "change" }>;
type Planned = { jobs: Job[]; answers: Answer[]; skipped?: string | undefined };

/** A configured command that is due. `occasion` is the same for every event that asks for the same run. */
type Due = { text: string; by: string; occasion: string; forOutsider?: boolean };

function whyNotNow({ open, pull }: Conversation, { head }: Trigger): string | undefined {
  if (!open) return "It is closed.";
  if (pull?.draft) return "A draft waits until it is ready for review.";
  return pull && pull.head !== head ? "A newer commit has been pushed." : undefined;
}

function labelsDue({ conversation, config }: Context, trigger: Trigger): Due[] {
  const commands = labelCommands(config);
  return conversation.labels.flatMap(({ name, by, byBot, event }) => {
    const text = commands.get(name.toLowerCase());
    const isAsked = trigger.kind === "change" || trigger.labels.includes(name);
    return text && isAsked && !byBot ? { text, by, occasion: conversation.pull?.head ?? event } : [];
  });
}

/** Whether another try needs a new name. On a pull request any does, as the records say whether a run is needed. */
function isSpent(run: string, history: History, onPull: boolean): boolean {
  if (onPull) return isAnswered(history, run) || history.runs.some((each) => each.run === run);
  return history.verdicts.some(({ id, record }) => id === run && record.end === "failed");
}

function toJob(
  { text, by, occasion, forOutsider }: Due,
  { conversation, history, config, configMistake }: Context,
): Job {
  if (configMistake) throw configMistake;
  const { number, pull } = conversation;
  const command = selectMode(findConfigured(text) as Typed, config, pull ? "pull request" : "issue");
  const runName = (tries: number): string => digest(number, text, occasion, tries);
  let tries = 0;
  while (isSpent(runName(tries), history, pull !== undefined)) tries++;
  return {
    run: runName(tries),
    command,
    by,
    at: new Date().toISOString(),
    auto: true,
    forOutsider,
  };
}

/** The runs that labels and `auto` ask for. */
export async function planAutomatic(
  trigger: Trigger,
  context: Context,
  terms: { allowsOutsiders: boolean },
): Promise<Planned> {
  const { conversation, config, hasAccess } = context;
  const labels = labelsDue(context, trigger);
  const autoApplies = trigger.kind === "change" && config.auto !== undefined;
  const plan: Planned = { jobs: [], answers: [] };
  if (labels.length === 0 && !autoApplies) return plan;
  const notNow = whyNotNow(conversation, trigger);
  if (notNow) return { ...plan, skipped: notNow };

  const due: Due[] = [];
  for (const label of labels) {
    if (await hasAccess(label.by, config.permission)) due.push(label);
    else plan.answers.push(denial(label.by, config.permission));
  }
  const auto = autoApplies ? await readAutoChoice(context, terms) : undefined;
  if (auto && "skipped" in auto) plan.skipped = auto.skipped;
  else if (auto) due.push({ ...auto, by: conversation.author, occasion: trigger.head ?? "" });

  for (const each of due) {
    try {
      const job = toJob(each, context);
      const isPlanned = plan.jobs.some(({ command }) => kindOf(command) === kindOf(job.command));
      if (!isPlanned) plan.jobs.push(job);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      plan.answers.push(failureAnswer(`mistake-${digest(error.message)}`, error));
    }
  }
  return plan;
}
