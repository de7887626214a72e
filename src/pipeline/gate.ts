import { Failure } from "../common/failure.ts";
import { capitalised } from "../common/text.ts";
import { readMergeGroup } from "../github/merge-queue.ts";
import { type CommitStatus, fitDescription, writeCommitStatus } from "../publish/commit-status.ts";
import type { Standing } from "../report/report.ts";
import { standingLine } from "../report/standing.ts";
import type { Request } from "./1-parse-event.ts";
import { modeOf } from "./3-select-mode.ts";
import { failureAnswer, postAnswer } from "./answer.ts";
import { type Context, withContext } from "./context.ts";
import type { Job } from "./job.ts";
import { standingNow } from "./read-current.ts";
import type { Result, Services } from "./services.ts";

const WORST_FIRST: CommitStatus["state"][] = ["failure", "error", "pending", "success"];

export const hasGate = ({ config, conversation }: Context, { personal }: Pick<Services, "personal">): boolean =>
  config.gate !== "off" && conversation.pull !== undefined && !personal;

/** `tried` tells a change that could not be reviewed from one that still waits for its review. */
function toStatus(
  standing: Standing,
  url: string,
  { tried, skipped }: { tried: boolean; skipped?: string | undefined },
): CommitStatus {
  const line = capitalised(standingLine(standing));
  if (standing.state === "passed") return { state: "success", description: line, url };
  if (standing.state === "blocked") return { state: "failure", description: line, url };
  if (tried) return { state: "error", description: `${line}. Comment /council, or /council --dismiss unread.`, url };
  return { state: "pending", description: `${skipped ?? `${line}.`} A writer can comment /council to review it.`, url };
}

const worstOf = (statuses: CommitStatus[]): CommitStatus | undefined =>
  statuses.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))[0];

function readOthers(numbers: number[], services: Services, tried: boolean): Promise<CommitStatus[]> {
  const read = async ({ conversation, history, config, readCurrent }: Context): Promise<CommitStatus> => {
    const standing = standingNow(await readCurrent(), history, config) as Standing;
    const status = toStatus(standing, conversation.url, { tried });
    return { ...status, description: `PR ${conversation.number}: ${status.description}` };
  };
  return Promise.all(numbers.map((number) => withContext(number, services, read)));
}

/** So that an earlier success cannot let the change in while it is being looked at again. */
export async function markGatePending({ command }: Job, context: Context, services: Services): Promise<void> {
  const { github, conversation } = context;
  if (!conversation.pull || !hasGate(context, services) || !modeOf(command).reviews) return;
  const status = { state: "pending" as const, description: "Council is reviewing.", url: conversation.url };
  // The write at the end of the run reports a token that may not.
  await writeCommitStatus(github, conversation.pull.head, status).catch(() => {});
}

async function writeOrExplain(
  sha: string,
  status: CommitStatus,
  result: Result,
  { github, writer }: Context,
): Promise<Result> {
  try {
    await writeCommitStatus(github, sha, status);
    return result;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const notice = `${error.message} ${error.fix}`;
    await postAnswer(writer, { ...failureAnswer("gate-permission", error), blocks: [notice] });
    return { ...result, end: "failed", notice };
  }
}

/** A status belongs to a commit, so it tells the worst of the open pull requests that have this head. */
export async function updateGate(
  result: Result,
  skipped: string | undefined,
  context: Context,
  services: Services,
): Promise<Result> {
  const { open, url, pull } = context.conversation;
  const { standing, report, end } = result;
  if (!standing || !pull || !hasGate(context, services)) return result;
  const tried = report !== undefined || end === "failed";
  const own = open ? [toStatus(standing, result.url ?? url, { tried, skipped })] : [];
  const status =
    worstOf([...own, ...(await readOthers(pull.twins, services, false))]) ?? toStatus(standing, url, { tried });

  const isAsItWas =
    !report && pull.gate?.state === status.state && pull.gate.description === fitDescription(status.description);
  return isAsItWas ? result : writeOrExplain(standing.commit, status, result, context);
}

/** A merge group inherits the states of its pull requests. It cannot wait, so an unreviewed one is an error. */
export async function gateMergeGroup(
  { number, head, baseBranch }: Extract<Request, { kind: "merge group" }>,
  context: Context,
  services: Services,
): Promise<Result> {
  if (!hasGate(context, services)) return { end: "skipped", notice: "The gate is off." };
  const numbers = await readMergeGroup(context.github, baseBranch, number);
  const unknown = {
    state: "error" as const,
    description: "The merge queue does not list this group.",
    url: context.conversation.url,
  };
  const status = worstOf(await readOthers(numbers, services, true)) ?? unknown;
  return writeOrExplain(head, status, { end: "answered", notice: status.description }, context);
}
