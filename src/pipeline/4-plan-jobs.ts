import { DIRECT_FLAGS, type Direct, readDirect } from "../command/direct.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Place } from "../modes/table.ts";
import { isAnswered } from "../state/history.ts";
import type { CommandRequest, Request } from "./1-parse-event.ts";
import { modeOf, selectMode } from "./3-select-mode.ts";
import { type Answer, denial, failureAnswer, needsWriteAccess } from "./answer.ts";
import { planAutomatic } from "./automatic/plan.ts";
import type { Context } from "./context.ts";
import type { Job } from "./job.ts";
import type { Services } from "./services.ts";

/** What a request leads to. `skipped` says why that is nothing. */
export type Plan = {
  jobs: Job[];
  answers: Answer[];
  direct?: { command: Direct; under: number | undefined };
  skipped?: string | undefined;
};

const NOTHING: Plan = { jobs: [], answers: [] };

/** The first comment of the review thread in which a command was typed. */
function threadStart({ reviewThreads }: Conversation, { comment }: CommandRequest): number | undefined {
  if (!comment?.inReview) return undefined;
  return reviewThreads.find(({ notes }) => notes.some(({ id }) => id === comment.id))?.notes[0]?.id;
}

export function placeOf({ pull }: Conversation, under?: number): Place {
  if (under) return "review thread";
  return pull ? "pull request" : "issue";
}

/** Dismissing and remembering need write access, whatever `permission` says. */
async function checkAccess(
  login: string,
  direct: Direct | undefined,
  { config, hasAccess }: Context,
): Promise<Answer | undefined> {
  if (direct && direct.name in DIRECT_FLAGS)
    return (await hasAccess(login, "write")) ? undefined : needsWriteAccess(login);
  return (await hasAccess(login, config.permission)) ? undefined : denial(login, config.permission);
}

async function planCommand(request: CommandRequest, context: Context): Promise<Plan> {
  const { conversation, history, config, configMistake } = context;
  const { id: run, typed, by, at, comment } = request;
  const direct = readDirect(typed);
  const under = threadStart(conversation, request);
  const denied = await checkAccess(by, direct, context);
  if (denied) return { ...NOTHING, answers: [denied] };

  if (direct && isAnswered(history, run)) return { ...NOTHING, skipped: "This command has been answered." };
  if (direct) return { ...NOTHING, direct: { command: direct, under } };
  try {
    if (configMistake) throw configMistake;
    const command = selectMode(typed, config, placeOf(conversation, under));
    const answersInThread = modeOf(command).onlyIn === "review thread";
    const job = {
      run,
      command,
      by,
      at,
      auto: false,
      commentId: comment?.id,
      under: answersInThread ? under : undefined,
    };
    return { ...NOTHING, jobs: [job] };
  } catch (error) {
    return { ...NOTHING, answers: [{ ...failureAnswer(run, error), under }] };
  }
}

/** Decides what a request leads to, before any money is spent. */
export async function planJobs(request: Request, context: Context, services: Services): Promise<Plan> {
  if (request.kind === "command") return planCommand(request, context);
  if (request.kind === "merge group") return NOTHING;
  return planAutomatic(request, context, { allowsOutsiders: services.operator !== undefined });
}
