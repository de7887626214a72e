import { weighs } from "../../findings/finding.ts";
import type { History } from "../../state/history.ts";
import { covers, needsNoReview } from "../../state/standing.ts";
import { kindOf, modeOf } from "../3-select-mode.ts";
import type { Job } from "../job.ts";
import type { Current } from "../read-current.ts";

/** Whether an automatic job has nothing to do. It then calls no model, and does not count towards the pause. */
export function isDone({ command }: Job, { reviews, verdicts }: History, { state, findings }: Current): boolean {
  if (!state) return false;
  const kind = kindOf(command);
  const onThisCommit = verdicts.filter(({ record }) => record.kind === kind && record.commit === state.commit);
  const ends = onThisCommit.map(({ record }) => record.end);
  // It asked a question back, and would ask it again.
  if (command.topic !== "" && ends.includes("idle")) return true;
  if (!modeOf(command).reviews) return ends.includes("verdict") || ends.includes("idle");

  const own = reviews.filter((review) => review.kind === kind && !review.steered);
  const hasOpenFindings = findings.some(weighs);
  if (!hasOpenFindings) return needsNoReview(state) || own.some((review) => covers(review, state));

  // Any change since the latest review may have fixed one, even in a lockfile or by going back to an older commit.
  const latest = own.at(-1);
  return latest !== undefined && covers(latest, state) && latest.exemptPrint === state.exemptPrint;
}
