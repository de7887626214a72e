import { Failure, messageOf } from "../common/failure.ts";
import { CONFIG_PATHS } from "../config/parse.ts";
import { type Access, accessOf } from "../github/access.ts";
import { type GitHub, statusOf } from "../github/client.ts";
import { openRepository } from "../github/repository.ts";
import { readThread, type Thread } from "../github/thread.ts";
import { stepsOf } from "../meeting/journal.ts";
import type { Repository } from "../packet/subject.ts";
import { Desk } from "../publish/desk.ts";
import { clearDrafts } from "../publish/review.ts";
import { Status } from "../publish/status.ts";
import { counted, countOf, undismissed } from "../report/findings.ts";
import { type Admission, admit, refusal } from "./admit.ts";
import type { Request } from "./event.ts";
import { History } from "./history.ts";
import { answer, perform } from "./perform.ts";
import type { Result, Services } from "./services.ts";

export async function openDesk(github: GitHub, number: number): Promise<Desk> {
  const read = (each: number): Promise<Thread> => readThread(github, each, CONFIG_PATHS);
  return new Desk(github, await read(number), read);
}

export const configTextOf = async ({ config, trusted }: Thread, repository: Repository): Promise<string | undefined> =>
  config && (config.text ?? repository.read(trusted, config.path));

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
  thread: Thread,
  access: Access,
  { config }: Admission,
): Promise<Pick<Result, "blockers" | "unread">> {
  const history = new History(thread);
  const standing = await history.standing((login) => access(login, config.permission));
  return {
    blockers: countOf(undismissed(standing), "blocker"),
    unread: history.latest(({ reviewed }) => reviewed)?.record.reviewed?.unread.length ?? 0,
  };
}

/** The one pipeline: permission, command, mode, report, publishing. It throws only when it cannot write its answer. */
export async function handle(request: Request, services: Services): Promise<Result> {
  const { github, journal, operator } = services;
  const access = accessOf(github);
  const [desk] = await Promise.all([
    openDesk(github, request.number),
    request.kind === "command" && access(request.by, "read"),
  ]);
  if (desk.thread.locked) {
    return {
      end: request.kind === "command" ? "failed" : "skipped",
      notice: "The conversation is locked, so Council cannot answer. Unlock it and try again.",
    };
  }

  const repository = openRepository(github, desk.thread.repository.kilobytes);
  let eyes: Promise<void> | undefined;
  try {
    const gate = async () => ({
      thread: desk.thread,
      configText: await configTextOf(desk.thread, repository),
      access,
      operator,
    });
    const admission = await stepsOf(journal)("admission", async () => admit(request, await gate()));
    const { config, jobs, answers, skipped = "" } = admission;
    if (jobs.length && !services.acknowledged)
      eyes = acknowledge(request, github).catch((error) => services.onWarning?.(messageOf(error)));

    const results: Result[] = [];
    for (const given of answers) results.push(await answer(desk, given));
    for (const [index, job] of jobs.entries()) {
      if (index > 0) await desk.refresh();
      results.push(await perform(job, { desk, config, access, repository, services }));
    }
    const result = results.find(({ end }) => end === "failed") ??
      results.findLast(({ report }) => report) ??
      results.at(-1) ?? { end: "skipped", notice: skipped };
    return result.unread === undefined ? { ...(await standingOn(desk.thread, access, admission)), ...result } : result;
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
  const desk = await openDesk(github, request.number);
  const history = new History(desk.thread);
  await clearDrafts(desk);
  const running = history.runs.at(-1);
  const mine = running && !running.ended && (running.run === request.id || (running.auto && request.kind === "label"));
  if (request.kind === "command" ? !history.isAnswered(request.id) : mine)
    await answer(desk, refusal(request.id, asFailure(error)));
  if (!mine) return;
  const access = accessOf(github);
  const open = counted(undismissed(await history.standing((login) => access(login, "write"))));
  const status = new Status(desk, history.status, history.runs, request.id);
  await status.end(`not reviewed${open && ` · still open: ${open}`}`, cents ?? running.cents);
}
