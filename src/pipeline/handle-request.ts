import { messageOf } from "../common/failure.ts";
import { createAccessCheck } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import { stepsOf } from "../meeting/journal.ts";
import type { Request } from "./1-parse-event.ts";
import { type Plan, planJobs } from "./4-plan-jobs.ts";
import { postAnswer } from "./answer.ts";
import { concludeRequest, dismisses } from "./conclude.ts";
import { type Context, withContext } from "./context.ts";
import { runDirect } from "./direct/run-direct.ts";
import { gateMergeGroup } from "./gate.ts";
import { runJob } from "./run-job.ts";
import type { Result, Services } from "./services.ts";

const LOCKED = "The conversation is locked, so Council cannot answer. Unlock it and try again.";

/** Reads the conversation again, for work that must see what this request has posted so far. */
type Reopen = <T>(work: (context: Context) => Promise<T>) => Promise<T>;

/** Puts 👀 on a command. */
export async function acknowledge(request: Request, { octokit, owner, repo }: GitHub): Promise<void> {
  if (request.kind !== "command" || !request.comment) return;
  const { reactions } = octokit.rest;
  const react = request.comment.inReview
    ? reactions.createForPullRequestReviewComment
    : reactions.createForIssueComment;
  await react({ owner, repo, comment_id: request.comment.id, content: "eyes" });
}

/** Of several results, the one that a workflow should see. Its standing is the last that any job worked out. */
function mostTelling(results: Result[], { skipped }: Plan): Result {
  const failed = results.find(({ end }) => end === "failed");
  const chosen = failed ?? results.findLast(({ report }) => report) ?? results.at(-1);
  return {
    end: "skipped",
    notice: skipped,
    ...chosen,
    standing: results.findLast(({ standing }) => standing)?.standing,
  };
}

async function carryOut(
  plan: Plan,
  request: Request,
  context: Context,
  services: Services,
  reopen: Reopen,
): Promise<Result> {
  const results: Result[] = [];
  for (const answer of plan.answers) results.push(await postAnswer(context.writer, answer));
  if (plan.direct && request.kind === "command") results.push(await runDirect(request, plan.direct, context));

  const [first, ...others] = plan.jobs;
  const isUnseen = first !== undefined && !services.acknowledged;
  const eyes = isUnseen ? acknowledge(request, services.github) : undefined;
  const reacted = eyes?.catch((error) => services.onWarning?.(messageOf(error)));
  try {
    if (first) results.push(await runJob(first, context, services));
    for (const job of others) results.push(await reopen((fresh) => runJob(job, fresh, services)));
  } finally {
    await reacted;
  }
  return mostTelling(results, plan);
}

/** The one way through, for the Action, the App and the CLI. It throws only when it cannot write its answer. */
export async function handleRequest(request: Request, services: Services): Promise<Result> {
  const hasAccess = createAccessCheck(services.github);
  const reopen: Reopen = (work) => withContext(request.number, { ...services, hasAccess }, work);
  // Asked now, so that it goes out beside the read of the conversation. A failure shows when the answer is needed.
  if (request.kind === "command") hasAccess(request.by, "read").catch(() => {});

  return reopen(async (context) => {
    if (request.kind === "merge group") return gateMergeGroup(request, context, services);
    const { locked } = context.conversation;
    if (locked && request.kind === "command") return { end: "failed", notice: LOCKED };

    const step = stepsOf(services.journal);
    const plan = locked
      ? { jobs: [], answers: [], skipped: LOCKED }
      : await step("plan", () => planJobs(request, context, services));
    const result = await carryOut(plan, request, context, services, reopen);
    const end = (latest: Context): Promise<Result> => concludeRequest({ request, plan, result }, latest, services);
    return dismisses(plan) ? reopen(end) : end(context);
  });
}
