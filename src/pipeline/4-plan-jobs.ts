import { findCommand, type Typed, wordOf } from "../command/find.ts";
import { digest } from "../common/digest.ts";
import { explain, Failure } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import type { Config } from "../config/schema.ts";
import type { Access } from "../github/access.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Block } from "../report/blocks.ts";
import { History } from "../state/history.ts";
import type { Request } from "./1-parse-event.ts";
import { labelsOf, loadConfig, readCommand } from "./2-load-config.ts";
import { modeOf } from "./3-select-mode.ts";
import type { Job } from "./5-gather-input.ts";
import { cancelNote } from "./cancel.ts";
import { help } from "./help.ts";
import type { Operator } from "./services.ts";

/** An answer that needs no model. One id is posted once on a thread, however often it comes up. */
export type Answer = { id: string; blocks: Block[]; notice: string; failed?: boolean; under?: number | undefined };

export type Admission = { config: Config; jobs: Job[]; answers: Answer[]; skipped?: string };
export type Gate = {
  thread: Conversation;
  configText: string | undefined;
  access: Access;
  operator?: Operator | undefined;
};

export function refusal(id: string, error: unknown): Answer {
  const { cause, fix } = masked(explain(error));
  const notice = `${cause} ${fix}`.trim();
  return { id, blocks: [`**Council did not run.** ${notice}`], notice, failed: true };
}

function denial(login: string, { permission }: Config): Answer {
  const notice = `Only people with ${permission} access to this repository can start Council, since each run costs money. Ask a maintainer.`;
  return { id: `denied-${digest(login)}`, blocks: [notice], notice };
}

/** A config with a mistake still has to say who may be told about it, so the defaults stand in. */
function configOf({ configText, operator }: Gate): { config: Config; mistake?: Failure } {
  let config = loadConfig(undefined);
  try {
    config = loadConfig(configText);
    return { config: operator?.restrict(config) ?? config };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { config, mistake: error };
  }
}

async function admitCommand(request: Extract<Request, { kind: "command" }>, gate: Gate): Promise<Admission> {
  const { thread, access } = gate;
  const { id: run, typed, by, at, comment } = request;
  const { config, mistake } = configOf(gate);
  const under = thread.reviewThreads.find(({ notes }) => comment?.inReview && notes.some(({ id }) => id === comment.id))
    ?.notes[0]?.id;
  const answer = (given: Answer): Admission => ({ config, jobs: [], answers: [given] });
  if (!(await access(by, config.permission))) return answer(denial(by, config));

  const history = new History(thread);
  const word = wordOf(typed);
  if (word && history.isAnswered(run))
    return { config, jobs: [], answers: [], skipped: "This command has been answered." };
  if (word === "help") return answer({ id: run, blocks: help(), notice: "Posted the help.", under });
  if (word === "cancel") {
    const { id, text } = cancelNote(history, run);
    return answer({ id, blocks: [text], notice: text });
  }
  try {
    if (mistake) throw mistake;
    const command = readCommand(typed, config, under ? "review thread" : thread.pull ? "pull request" : "issue");
    const inThread = modeOf(command).onlyIn === "review thread";
    return {
      config,
      answers: [],
      jobs: [{ run, command, by, at, auto: false, commentId: comment?.id, under: inThread ? under : undefined }],
    };
  } catch (error) {
    return answer({ ...refusal(run, error), under });
  }
}

async function admitLabels(request: Extract<Request, { kind: "label" }>, gate: Gate): Promise<Admission> {
  const { thread, access } = gate;
  const { config, mistake } = configOf(gate);
  const commands = labelsOf(config);
  const admission: Admission = { config, jobs: [], answers: [] };
  const labels = thread.labels.filter(
    ({ name, byBot }) => request.labels.includes(name) && commands.has(name.toLowerCase()) && !byBot,
  );
  if (labels.length === 0) return { ...admission, skipped: "No label that a person added asks for a run." };
  if (!thread.open) return { ...admission, skipped: "The thread is closed." };
  if (thread.pull?.draft) return { ...admission, skipped: "A draft waits until it is ready for review." };
  if (thread.pull && thread.pull.head !== request.head)
    return { ...admission, skipped: "A newer commit has been pushed." };

  for (const { name, by, event } of labels) {
    const text = commands.get(name.toLowerCase()) ?? "";
    try {
      if (!(await access(by, config.permission))) admission.answers.push(denial(by, config));
      else if (mistake) throw mistake;
      else {
        const command = readCommand(findCommand(text) as Typed, config, thread.pull ? "pull request" : "issue");
        admission.jobs.push({
          run: digest(thread.number, text, thread.pull?.head ?? event),
          command,
          by,
          at: new Date().toISOString(),
          auto: true,
        });
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      admission.answers.push(refusal(`mistake-${digest(error.message)}`, error));
    }
  }
  return admission;
}

/** Decides what a request leads to, before any money is spent. */
export const admit = (request: Request, gate: Gate): Promise<Admission> =>
  request.kind === "command" ? admitCommand(request, gate) : admitLabels(request, gate);
