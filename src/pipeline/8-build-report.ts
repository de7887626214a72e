import type { Precedent, Recalled } from "../common/precedent.ts";
import { masked } from "../common/secrets.ts";
import type { Config } from "../config/schema.ts";
import type { Finding } from "../findings/finding.ts";
import { toStore } from "../findings/lifecycle.ts";
import type { Coverage, Report } from "../report/report.ts";
import { coverageOf } from "../state/coverage.ts";
import type { History } from "../state/history.ts";
import type { Review, VerdictRecord } from "../state/schema.ts";
import { type ChangeState, standingOf } from "../state/standing.ts";
import { kindOf, modeOf, topicDigest } from "./3-select-mode.ts";
import type { Gathered } from "./6-gather-input.ts";
import type { Ending } from "./7-run-mode.ts";
import { isSteered, type Job } from "./job.ts";
import { failOn } from "./read-current.ts";
import { trackEarlier, trackRaised } from "./track-findings.ts";

type Background = {
  config: Config;
  history: Pick<History, "reviews" | "lostReviews" | "acceptances">;
  startedAt: number;
};

function endOf({ failure, outcome }: Ending): VerdictRecord["end"] {
  if (failure) return failure.cancelled ? "cancelled" : "failed";
  return outcome?.idle ? "idle" : "verdict";
}

function toReview(
  { commit, baseBranch, fingerprints, exemptPrint }: ChangeState,
  { unread }: Coverage,
  steered: boolean,
): Review {
  return { commit, baseBranch, fingerprints, exemptPrint, unread, steered };
}

/** Seats get the rules and the decisions. A dismissal is used only when it folds a finding. */
function memoryUsed({ precedents, incomplete }: Recalled, findings: Finding[]): Report["memory"] {
  const isUsed = ({ kind, id }: Precedent): boolean =>
    kind !== "dismissal" || findings.some(({ precedent }) => precedent?.id === id);
  return { used: precedents.filter(isUsed), incomplete };
}

/** What people are shown of a run, and what later runs are told of it. */
export function buildReport(
  job: Job,
  gathered: Gathered,
  ending: Ending,
  { config, history, startedAt }: Background,
): { report: Report; record: VerdictRecord } {
  const { run, command } = job;
  const { packet, state } = gathered;
  const { title, reviews: isReviewing } = modeOf(command);
  const { outcome, failure, minutes } = masked(ending);
  const at = new Date().toISOString();
  const end = endOf(ending);
  const steered = isSteered(job, config);
  const coverage = packet && isReviewing && end === "verdict" ? coverageOf(packet, minutes) : undefined;

  const occasion = { run, at, steered, reviewed: coverage !== undefined && !steered, reviews: history.reviews };
  const findings = trackRaised(ending, gathered, occasion);
  const earlier = trackEarlier(ending, gathered, occasion);
  const all = [...earlier, ...findings];

  const objection = outcome?.objects ? outcome.headline : undefined;
  const review = state && coverage && { ...toReview(state, coverage, steered), objection };
  const reviews = review ? [...history.reviews, review] : history.reviews;
  const standing = state && standingOf({ ...history, reviews, findings: all }, state, failOn(config));

  const memory = packet && minutes.calls > 0 ? memoryUsed(packet.memory, findings) : undefined;
  const seconds = (Date.now() - startedAt) / 1000;
  return {
    report: { title, outcome, failure, minutes, coverage, findings, earlier, standing, memory, seconds },
    record: {
      type: "verdict",
      run,
      mode: command.mode,
      at,
      commit: packet?.commit ?? state?.commit,
      cents: minutes.cents,
      end,
      topic: topicDigest(command),
      kind: kindOf(command),
      dissent: outcome?.dissent ?? [],
      stands: outcome?.stands,
      findings: state && all.map(toStore),
      review,
      state: outcome?.state,
    },
  };
}
