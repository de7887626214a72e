import { count } from "../common/text.ts";
import { type Finding, type Severity, weighs, worstFirst } from "../findings/finding.ts";
import { type Fingerprints, sameEdits } from "../packet/fingerprints.ts";
import type { Standing, Unread } from "../report/report.ts";
import type { History } from "./history.ts";
import type { Review, Revision } from "./schema.ts";

/** A change, as far as its standing depends on it. */
export type ChangeState = Revision & {
  /** One for each changed file that is not exempt. */
  fingerprints: Fingerprints;
  exemptPrint: string;
  unreadable: Unread[];
  exempt: Unread[];
  /** Why even its files could not be listed. */
  failure?: string | undefined;
};

export type Evidence = Pick<History, "lostReviews" | "acceptances"> & { reviews: Review[]; findings: Finding[] };

export const isSameRevision = (a: Revision, b: Revision): boolean =>
  a.commit === b.commit && a.baseBranch === b.baseBranch;

/** The files of a change that a review did not read as they are now. */
function unreadBy(review: Review | undefined, { fingerprints, unreadable }: ChangeState): Unread[] {
  const reasons = new Map([...(review?.unread ?? []), ...unreadable].map(({ path, why }) => [path, why]));
  return Object.keys(fingerprints).flatMap((path) => {
    const changed = review && sameEdits(review.fingerprints, fingerprints, path) ? undefined : "not reviewed yet";
    const why = reasons.get(path) ?? changed;
    return why ? { path, why } : [];
  });
}

/** What is left of a change may have relied on an edit that the review read, and that has gone since. */
function hasLostEdits(review: Review, change: ChangeState): boolean {
  const neverRead = new Set(review.unread.map(({ path }) => path));
  return Object.keys(review.fingerprints).some(
    (path) => !Object.hasOwn(change.fingerprints, path) && !neverRead.has(path),
  );
}

/** Whether a review read all that can be read of this very change. */
export function covers(review: Review, change: ChangeState): boolean {
  if (change.failure || review.baseBranch !== change.baseBranch || hasLostEdits(review, change)) return false;
  const unreadable = new Set(change.unreadable.map(({ path }) => path));
  return unreadBy(review, change).every(({ path }) => unreadable.has(path));
}

export const needsNoReview = ({ failure, fingerprints }: ChangeState): boolean =>
  !failure && Object.keys(fingerprints).length === 0;

function whyNoReviewCounts({ reviews, lostReviews }: Evidence, change: ChangeState): string {
  if (reviews.some((review) => review.steered && review.baseBranch === change.baseBranch))
    return "only a plain /council can pass it";
  if (reviews.length > 0) return "its base has changed";
  return lostReviews ? "Council's status comment was deleted or edited" : "no review has read it";
}

function reviewedSoFar(evidence: Evidence, change: ChangeState): Pick<Standing, "unreviewed" | "unread" | "objection"> {
  if (change.failure) return { unreviewed: change.failure, unread: [] };
  if (needsNoReview(change)) return { unreviewed: "", unread: [] };

  const counting = evidence.reviews.filter(({ steered, baseBranch }) => !steered && baseBranch === change.baseBranch);
  const review = counting.findLast((each) => covers(each, change)) ?? counting.at(-1);
  const unread = unreadBy(review, change);
  if (!review) return { unreviewed: whyNoReviewCounts(evidence, change), unread };
  if (unread.length > 0) return { unreviewed: `${count(unread.length, "file")} not read`, unread };
  if (hasLostEdits(review, change)) return { unreviewed: "edits were taken back since the review", unread };
  return { unreviewed: "", unread, objection: review.objection };
}

/**
 * Where a change stands. Everything that says "passed", "no findings" or `0` reads this.
 * `failOn` is the mildest severity that blocks.
 */
export function standingOf(evidence: Evidence, change: ChangeState, failOn: Severity): Standing {
  const { findings, acceptances } = evidence;
  const coverage = reviewedSoFar(evidence, change);
  const accepted = coverage.unreviewed ? acceptances.findLast((each) => isSameRevision(each, change)) : undefined;
  const unreviewed = accepted ? "" : coverage.unreviewed;
  const isBlocked = findings.some((finding) => weighs(finding) && worstFirst(finding, { severity: failOn }) <= 0);
  const otherwise = unreviewed ? "unreviewed" : "passed";
  return {
    state: isBlocked ? "blocked" : otherwise,
    commit: change.commit,
    unreviewed,
    unread: coverage.unread,
    objection: coverage.objection,
    acceptedBy: accepted?.by,
    onlyExempt: needsNoReview(change) ? change.exempt : [],
    findings,
  };
}
