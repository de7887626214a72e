import { grouped, tagged, withoutSeal } from "../common/tagged.ts";
import type { Meeting } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import type { Claim, Raised } from "./finding.ts";
import { asRaised, type SeatFinding } from "./schema.ts";

/** The findings of one answer. */
export type Reported = { seat: string; findings: SeatFinding[]; blind?: boolean };

/** Finds each finding's quote in the code, and shuffles them so that their order tells nothing. */
export async function placeClaims(
  meeting: Meeting,
  source: Source,
  raised: (Raised & Pick<Claim, "seat" | "blind">)[],
): Promise<Claim[]> {
  const places = await meeting.step("places", () =>
    Promise.all(raised.map(({ path, quote, line, side }) => source.locate(path, quote, line, side))),
  );
  const placed = raised.map((claim, index) => {
    const place = places[index];
    const { from = claim.line, side = claim.side } = place?.anchor ?? {};
    return { ...claim, ...place, line: from, side, replies: [] };
  });
  return meeting.shuffle("claims", placed).map((claim, index) => ({ ...claim, label: `F${index + 1}` }));
}

/** The claims in some seats' answers. */
export function ground(meeting: Meeting, source: Source, answers: Reported[]): Promise<Claim[]> {
  const raised = answers.flatMap(({ seat, findings, blind = true }) =>
    findings.map((finding) => ({ ...asRaised(finding), seat, blind })),
  );
  return placeClaims(meeting, source, raised);
}

function whereRaised({ path, line, anchor }: Claim): string {
  if (!anchor) return `${path}:${line} (its quote was not found)`;
  return `${path}:${anchor.from}-${anchor.to}${anchor.side === "LEFT" ? " (removed)" : ""}`;
}

/** A claim in a prompt. `evidence` holds more elements. */
export function claimText(claim: Claim, evidence: string[] = []): string {
  const { label, severity, title, text, fix, replies, thereBefore, decision } = claim;
  const lines = [
    title,
    text,
    fix && `Fix: ${fix}`,
    thereBefore && "Its voice says that it was there before this change.",
    decision && `Its voice says that it goes against the recorded decision ${decision}.`,
    ...replies.map((reply) => `Another voice replies: ${reply.text}`),
  ];
  const words = withoutSeal(lines.filter(Boolean).join("\n"));
  return grouped("finding", [words, ...evidence], { id: label, severity, at: whereRaised(claim) });
}

/** Claims for the chair, each with its suggestion. Code that several of them share is shown once. */
export function claimsToCheck(claims: Claim[]): string[] {
  const shownIn = new Map<string, string>();
  function codeOf({ label, path, anchor, quote }: Claim): string {
    if (!anchor) return tagged("quote", quote);
    const place = `${path}:${anchor.side}:${anchor.from}-${anchor.to}`;
    const first = shownIn.get(place);
    if (first) return `Its code is that of ${first}.`;
    shownIn.set(place, label);
    return tagged("code", anchor.around, { side: anchor.side === "LEFT" ? "before the change" : undefined });
  }
  return claims.map((claim) => claimText(claim, [codeOf(claim), tagged("suggestion", claim.replacement)]));
}
