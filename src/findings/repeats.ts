import { squashed } from "../packet/locate.ts";
import { onSameLines } from "./duplicates.ts";
import { type Finding, type Settled, worstFirst } from "./finding.ts";
import type { Ruling } from "./ruling-schema.ts";

export type RaisedAgain = Extract<Settled, { how: "raised again" }>;

const isWorse = (finding: Finding, than: Finding): boolean => worstFirst(finding, than) < 0;

/** Whether a finding that the chair did not call a duplicate is one all the same. */
function hasSameCode(old: Finding, finding: Finding): boolean {
  const isVerbatim =
    old.path === finding.path && old.title === finding.title && squashed(old.quote) === squashed(finding.quote);
  if (!finding.anchor) return isVerbatim;
  // One line can hold two defects, so the lines alone decide only when nobody has ruled on either.
  const needsSameWords = finding.check !== undefined || old.dismissal !== undefined;
  return onSameLines(old, finding) && (isVerbatim || !needsSameWords);
}

/** The earlier finding that this one repeats. `earlier` is keyed by the ids that the chair saw. */
export function repeatedFinding(
  finding: Finding,
  ruling: Ruling | undefined,
  earlier: Map<string, Finding>,
): Finding | undefined {
  const named = ruling?.ruling === "duplicate" ? earlier.get(ruling.same_as) : undefined;
  if (named) {
    // Whoever dismissed something milder has not dismissed this.
    const outgrowsDismissal = named.dismissal !== undefined && isWorse(finding, named);
    return outgrowsDismissal ? undefined : named;
  }
  return [...earlier.values()].find((old) => hasSameCode(old, finding) && !isWorse(finding, old));
}

/** What a repeat does to the earlier finding: it unfolds it, makes it worse, or changes nothing. */
export function raisedAgain(old: Finding, repeat: Finding, ruling: Ruling | undefined): RaisedAgain | undefined {
  if (old.dismissal?.clears || repeat.folded) return undefined;
  // A duplicate of what was there before, or was dismissed before, was so too. A new base can make old code new.
  const isNewCodeNow = repeat.anchor?.changed === true && !old.onChangedLines;
  const sharesFold =
    (old.folded === "there before" && !isNewCodeNow) ||
    (old.folded === "dismissed before" && repeat.severity !== "blocker");
  if (sharesFold && ruling?.ruling === "duplicate") return undefined;
  const unfolds = !!old.folded && (!!ruling || repeat.severity === "blocker");
  if (!unfolds && !isWorse(repeat, old)) return undefined;
  return { id: old.id, how: "raised again", severity: repeat.severity };
}
