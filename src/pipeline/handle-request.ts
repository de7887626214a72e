import { Failure, messageOf } from "../common/failure.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { countOf, counts } from "../findings/finding.ts";
import { type Access, createAccessCheck } from "../github/access.ts";
import { type GitHub, statusOf } from "../github/client.ts";
import { type Conversation, readConversation } from "../github/conversation.ts";
import { openRepository } from "../github/repository.ts";
import { stepsOf } from "../meeting/journal.ts";
import type { Repository } from "../packet/ports.ts";
import { clearDrafts } from "../publish/review.ts";
import { Status } from "../publish/status-comment.ts";
import { Writer } from "../publish/writer.ts";
import { counted } from "../report/findings.ts";
import { History } from "../state/history.ts";
import type { Request } from "./1-parse-event.ts";
import { type Admission, admit, refusal } from "./4-plan-jobs.ts";
import { answer, perform } from "./run-job.ts";
import type { Result, Services } from "./services.ts";

export async function openDesk(github: GitHub, number: number): Promise<Writer> {
  const read = (each: number): Promise<Conversation> => readConversation(github, each, CONFIG_PATHS);
  return new Writer(github, await read(number), read);
}

export const configTextOf = async (
  { config, trusted }: Conversation,
  repository: Repository,
): Promise<string | undefined> => config && (config.text ?? repository.read(trusted, config.path));

/** Puts 👀 on a command. */
export async function acknowledge(request: Request, { octokit, owner, repo }: GitHub): Promise<void> {
  if (request.kind !== "command" || !request.comment) return;
  const { reactions } = octokit.rest;
  const react = request.comment.inReview
    ? reactions.createForPullRequestReviewComment
    : reactions.createForIssueComment;
  await react({ owner, repo, comment_id: request.comment.id, content: "eyes" });
}

/** What stands on the thread, for a result that has no report of its own. */
async function standingOn(
  thread: Conversation,
  access: Access,
  { config }: Admission,
): Promise<Pick<Result, "blockers" | "unread">> {
  const history = new History(thread);
  const standing = await history.standing((login) => access(login, config.permission));
  return {
    blockers: countOf(standing.filter(counts), "blocker"),
    unread: history.latest(({ reviewed }) => reviewed)?.record.reviewed?.unread.length ?? 0,
  };
}

/** The one pipeline: permission, command, mode, report, publishing. It throws only when it cannot write its answer. */
export async function handleRequest(request: Request, services: Services): Promise<Result> {
  const { github, journal, operator } = services;
  const access = createAccessCheck(github);
  const [writer] = await Promise.all([
    openDesk(github, request.number),
    request.kind === "command" && access(request.by, "read"),
  ]);
  if (writer.thread.locked) {
    return {
      end: request.kind === "command" ? "failed" : "skipped",
      notice: "The conversation is locked, so Council cannot answer. Unlock it and try again.",
    };
  }

  const repository = openRepository(github, writer.thread.repository.kilobytes);
  let eyes: Promise<void> | undefined;
  try {
    const gate = async () => ({
      thread: writer.thread,
      configText: await configTextOf(writer.thread, repository),
      access,
      operator,
    });
    const admission = await stepsOf(journal)("admission", async () => admit(request, await gate()));
    const { config, jobs, answers, skipped = "" } = admission;
    if (jobs.length && !services.acknowledged)
      eyes = acknowledge(request, github).catch((error) => services.onWarning?.(messageOf(error)));

    const results: Result[] = [];
    for (const given of answers) results.push(await answer(writer, given));
    for (const [index, job] of jobs.entries()) {
      if (index > 0) await writer.refresh();
      results.push(await perform(job, { writer, config, access, repository, services }));
    }
    const result = results.find(({ end }) => end === "failed") ??
      results.findLast(({ report }) => report) ??
      results.at(-1) ?? { end: "skipped", notice: skipped };
    return result.unread === undefined
      ? { ...(await standingOn(writer.thread, access, admission)), ...result }
      : result;
  } finally {
    await Promise.all([eyes, repository.close()]);
  }
}

const PERMISSIONS = "Give the token write access to issues and pull requests, and read access to contents.";

export const asFailure = (error: unknown): Failure =>
  error instanceof Failure
    ? error
    : new Failure(
        `Council could not finish: ${messageOf(error)}.`,
        [401, 403, 404].includes(statusOf(error) ?? 0) ? PERMISSIONS : "Try again.",
      );

/** The last word on a request that `handle` could not finish, unless it has had its answer. */
export async function giveUp(request: Request, github: GitHub, error: unknown, cents?: number): Promise<void> {
  const writer = await openDesk(github, request.number);
  const history = new History(writer.thread);
  await clearDrafts(writer);
  const running = history.runs.at(-1);
  const mine = running && !running.ended && (running.run === request.id || (running.auto && request.kind === "label"));
  if (request.kind === "command" ? !history.isAnswered(request.id) : mine)
    await answer(writer, refusal(request.id, asFailure(error)));
  if (!mine) return;
  const access = createAccessCheck(github);
  const open = counted((await history.standing((login) => access(login, "write"))).filter(counts));
  const status = new Status(writer, history.status, history.runs, request.id);
  await status.end(`not reviewed${open && ` · still open: ${open}`}`, cents ?? running.cents);
}
