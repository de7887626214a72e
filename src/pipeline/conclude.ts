import { messageOf } from "../common/failure.ts";
import type { Standing } from "../report/report.ts";
import { type Request, waitsItsTurn } from "./1-parse-event.ts";
import type { Plan } from "./4-plan-jobs.ts";
import type { Context } from "./context.ts";
import { hasGate, updateGate } from "./gate.ts";
import { standingNow } from "./read-current.ts";
import type { Result, Services } from "./services.ts";
import { isNamed, showStanding } from "./show-standing.ts";

// The end of every request on a pull request, whether or not anything ran: where does it stand now?

type Handled = { request: Request; plan: Plan; result: Result };

export const dismisses = ({ direct }: Plan): boolean => direct?.command.name === "dismiss";

/** What does not wait its turn must not write, as it could replace a newer standing with an older one. */
const mayWrite = ({ request }: Handled): boolean => waitsItsTurn(request);

/** A pull request on which Council was never asked to work gets no status comment. */
function keepsStatusComment(handled: Handled, { history, conversation }: Context): boolean {
  const { plan } = handled;
  const isAtWork = history.status !== undefined || plan.jobs.length > 0 || dismisses(plan);
  return mayWrite(handled) && isAtWork && conversation.open && !conversation.locked;
}

/** The standing of a request that ran nothing. It goes into the status comment if that says something else. */
async function refreshStanding(handled: Handled, context: Context, services: Services): Promise<Standing | undefined> {
  // Without its config, nobody knows what blocks here or what is exempt.
  if (context.configMistake) return undefined;
  const shows = keepsStatusComment(handled, context);
  const gates = mayWrite(handled) && hasGate(context, services);
  if (services.unattended && !shows && !gates) return undefined;

  const current = await context.readCurrent();
  const standing = standingNow(current, context.history, context.config);
  if (!standing || !current.state) return undefined;
  const isNews = dismisses(handled.plan) || !isNamed(context, current.state);
  if (shows && isNews) {
    await showStanding(standing, current.state, context).catch((error) => services.onWarning?.(messageOf(error)));
  }
  return standing;
}

/** A workflow's outputs are about its event's commit, so they must not borrow a later commit's standing. */
function forOwnCommit(result: Result, request: Request): Result {
  const isOutdated = "head" in request && result.standing?.commit !== request.head;
  return isOutdated ? { ...result, standing: undefined } : result;
}

export async function concludeRequest(handled: Handled, context: Context, services: Services): Promise<Result> {
  const { request, plan } = handled;
  if (!context.conversation.pull) return handled.result;
  const standing = handled.result.standing ?? (await refreshStanding(handled, context, services));
  const result = { ...handled.result, standing };
  if (!mayWrite(handled)) return result;
  const skipped = request.kind === "command" ? undefined : plan.skipped;
  return forOwnCommit(await updateGate(result, skipped, context, services), request);
}
