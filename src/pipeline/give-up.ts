import { awaitAll } from "../common/await-all.ts";
import { Failure, messageOf } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { type GitHub, statusOf } from "../github/client.ts";
import { memoryJournal } from "../meeting/journal.ts";
import { writeCommitStatus } from "../publish/commit-status.ts";
import { clearDrafts } from "../publish/pending-review.ts";
import { StatusComment } from "../publish/status-comment.ts";
import { isAnswered } from "../state/history.ts";
import { currentStatus, withRun } from "../state/status-record.ts";
import type { Request } from "./1-parse-event.ts";
import { failureAnswer, postAnswer } from "./answer.ts";
import { type Context, withContext } from "./context.ts";
import { hasGate } from "./gate.ts";

const PERMISSIONS = "Give the token write access to issues and pull requests, and read access to contents.";

export const isForbidden = (error: unknown): boolean => [401, 403, 404].includes(statusOf(error) ?? 0);

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure(`Council could not finish: ${messageOf(error)}.`, isForbidden(error) ? PERMISSIONS : "Try again.");
}

async function sayFailed(
  request: Request,
  { history, writer }: Context,
  failure: Failure,
  cents: number | undefined,
): Promise<void> {
  await clearDrafts(writer);
  const running = history.runs.findLast(({ ended }) => !ended);
  const isCommand = request.kind === "command";
  const isOurs = running !== undefined && (isCommand ? running.run === request.id : running.auto);
  const needsAnswer = isCommand ? !isAnswered(history, request.id) : isOurs;
  if (needsAnswer) await postAnswer(writer, failureAnswer(request.id, failure));
  if (!running || !isOurs) return;

  const record = withRun(currentStatus(history, running.at), {
    ...running,
    cents: cents ?? running.cents,
    ended: true,
  });
  await new StatusComment(writer, history, request.id).end(record, "not reviewed: the run could not finish");
}

async function failGate(request: Request, context: Context, failure: Failure): Promise<void> {
  const { github, conversation } = context;
  const head = request.kind === "merge group" ? request.head : conversation.pull?.head;
  if (!head || !hasGate(context, {})) return;
  const description = `Comment /council to try again. ${failure.message}`;
  await writeCommitStatus(github, head, { state: "error", description: masked(description), url: conversation.url });
}

/** The last word on a request that `handleRequest` could not finish, unless it has had its answer. */
export function giveUp(
  request: Request,
  github: GitHub,
  error: unknown,
  cents?: number,
  configToken?: string,
): Promise<void> {
  const failure = asFailure(error);
  return withContext(request.number, { github, configToken, journal: memoryJournal() }, async (context) => {
    await awaitAll([sayFailed(request, context, failure, cents), failGate(request, context, failure)]);
  });
}
