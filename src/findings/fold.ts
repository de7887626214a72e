import type { Seat } from "../meeting/types.ts";
import type { Duplicates } from "./duplicates.ts";
import type { Claim, Finding } from "./finding.ts";

/** Seats that all had the same task and did not see each other, so that their agreement means something. */
export type Panel = Pick<Seat, "name" | "tier">[];

/** Only one seat found it, and a seat that is at least as strong did not. */
function isMissedByPeers(foundBy: string[], panel: Panel): boolean {
  const finder = panel.find(({ name }) => name === foundBy[0]);
  if (foundBy.length > 1 || !finder) return false;
  return panel.some((seat) => seat !== finder && (finder.tier === "fast" || seat.tier !== "fast"));
}

/** Without the chair, only the seats' word on lines that the change left alone says that a bug was there before. */
const seemsOld = (claims: Claim[]): boolean =>
  claims.every(({ thereBefore, anchor }) => thereBefore && !anchor?.changed);

/** Why a finding is shown only folded, if it is. */
export function foldOf(finding: Finding, { claims, ruling }: Duplicates, panel: Panel): Finding["folded"] {
  const isThereBefore = ruling ? ruling.ruling === "there before" : seemsOld(claims);
  if (isThereBefore) return "there before";
  if (finding.severity === "blocker") return undefined;
  if (finding.precedent?.kind === "decision") return undefined;
  if (finding.precedent?.kind === "dismissal") return "dismissed before";
  if (!finding.anchor) return "quote not found";
  if (ruling?.worth === "skip") return "not worth a thread";
  if (ruling?.worth === "should" && isMissedByPeers(finding.foundBy, panel)) return "one seat";
  return undefined;
}
