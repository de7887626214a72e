import { masked } from "../common/secrets.ts";
import type { Finding } from "../findings/finding.ts";
import { undoneWhen } from "../findings/fixes.ts";
import { idsSettledAs, settle } from "../findings/lifecycle.ts";
import type { History } from "../state/history.ts";
import type { Gathered } from "./6-gather-input.ts";
import type { Ending } from "./7-run-mode.ts";

type Occasion = { run: string; at: string; steered: boolean; reviewed: boolean; reviews: History["reviews"] };

/** The findings that a run raised, with what later runs need to know of them. */
export function trackRaised({ findings = [] }: Ending, { state }: Gathered, { run, at }: Occasion): Finding[] {
  return findings.map((finding) => {
    const isInChange = state !== undefined && Object.hasOwn(state.fingerprints, finding.path);
    const safe = masked(finding);
    // A quote that was found comes from masked code. Masked once more, as prose, it would never be found again.
    const quote = finding.anchor ? finding.quote : safe.quote;
    return {
      ...safe,
      quote,
      run,
      at,
      onChangedLines: finding.anchor?.changed,
      baseBranch: isInChange ? state.baseBranch : undefined,
    };
  });
}

/** The earlier findings, after what a run decided about them. */
export function trackEarlier(
  { settled = [] }: Ending,
  { input, state, concession }: Gathered,
  occasion: Occasion,
): Finding[] {
  const { steered, reviewed, reviews } = occasion;
  // Whoever steers a run could also talk its chair into a fix.
  const accepted = settled.filter(({ how }) => !steered || how !== "fixed");
  const fixedIds = idsSettledAs("fixed", accepted);

  return settle(input.earlierFindings, accepted, masked(concession)).map((finding) => {
    const { id, fixed, at = "" } = finding;
    if (!state) return finding;
    if (!fixed) return reviewed ? { ...finding, openAt: state.commit } : finding;
    if (!fixedIds.includes(id)) return finding;
    const unfixed = reviews.filter((review) => review.at >= at).map(({ fingerprints }) => fingerprints);
    return {
      ...finding,
      fixed: { ...fixed, how: masked(fixed.how), undoneWhen: undoneWhen(unfixed, state.fingerprints) },
    };
  });
}
