import { unique } from "../common/lists.ts";
import type { Precedent } from "../common/precedent.ts";
import type { Duplicates } from "./duplicates.ts";
import { type Check, type Claim, type Finding, type Severity, worstFirst } from "./finding.ts";

const severityOf = ({ lead, claims, ruling }: Duplicates): Severity =>
  ruling?.severity ?? (claims.toSorted(worstFirst)[0] ?? lead).severity;

/** A suggestion fits only the lines that its own seat quoted, so the finding goes there. */
function placeAndFix({ lead, claims, ruling }: Duplicates) {
  const passed = claims.find(({ label }) => label === ruling?.fix_from);
  const isSuggested = passed?.path === lead.path && !!passed.anchor && !!passed.replacement.trim();
  const placed = [lead, ...claims].find(({ anchor }) => anchor) ?? lead;
  const { path, line, side, quote, anchor } = isSuggested ? passed : placed;
  return {
    path,
    line,
    side,
    quote,
    ...(anchor && { anchor }),
    fix: passed?.fix || lead.fix,
    replacement: isSuggested ? passed.replacement : "",
  };
}

function precedentOf({ claims, ruling }: Duplicates, precedents: Precedent[]): Precedent | undefined {
  const cited = claims.map(({ decision }) => decision?.trim());
  const decision = precedents.find(({ kind, id }) => kind === "decision" && cited.includes(id));
  // Memory never hides a blocker, even one that the chair grades lower because of that memory.
  const hasBlocker = [...claims, ruling].some((graded) => graded?.severity === "blocker");
  if (decision || hasBlocker || ruling?.ruling !== "dismissed before") return decision;
  return precedents.find(({ kind, id }) => kind === "dismissal" && id === ruling.same_as);
}

function checkOf({ lead, ruling }: Duplicates, chair: string): Check | undefined {
  if (!ruling) return undefined;
  const { reason, adds, unseen, severity } = ruling;
  return { by: chair, reason, adds, unseen, regradedFrom: severity === lead.severity ? undefined : lead.severity };
}

/** One finding with the best of its claims. */
export function mergeClaims(
  group: Duplicates,
  chair: string,
  precedents: Precedent[],
): Omit<Finding, "id" | "panel" | "commit"> {
  const { lead, claims, ruling } = group;
  const isByAnother = ({ seat }: Claim): boolean => seat !== lead.seat;
  // Without a ruling, a seat's two claims on the same lines may be about two defects.
  const echoes = claims.filter((claim) => claim !== lead && (isByAnother(claim) || !ruling));
  return {
    ...placeAndFix(group),
    seat: lead.seat,
    title: lead.title,
    text: lead.text,
    severity: severityOf(group),
    foundBy: unique([lead, ...claims].map(({ seat }) => seat)),
    precedent: precedentOf(group, precedents),
    check: checkOf(group, chair),
    echoes: echoes.map((claim) => ({
      seat: claim.seat,
      act: claim.blind && isByAnother(claim) ? "found this independently" : "also raised this",
      text: claim.text,
    })),
    replies: claims.flatMap(({ replies }) => replies),
  };
}
