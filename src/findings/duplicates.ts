import { groupBy } from "../common/lists.ts";
import type { Claim } from "./finding.ts";
import type { Ruling } from "./ruling-schema.ts";

/** The claims about one defect. `lead` is the one that is kept, and `ruling` is the chair's on it. */
export type Duplicates = { lead: Claim; claims: Claim[]; ruling: Ruling | undefined };

type Placed = Pick<Claim, "path" | "anchor">;

export function onSameLines({ path, anchor }: Placed, other: Placed): boolean {
  if (path !== other.path || !anchor || !other.anchor) return false;
  return anchor.side === other.anchor.side && anchor.from <= other.anchor.to && other.anchor.from <= anchor.to;
}

/** Groups claims as the chair ruled. Those that it did not rule on are grouped by their lines. */
export function groupDuplicates(claims: Claim[], rulings: Ruling[]): Duplicates[] {
  const rulingOn = new Map(rulings.map((ruling) => [ruling.id, ruling]));
  const byLabel = new Map(claims.map((claim) => [claim.label, claim]));
  const unruled = claims.filter(({ label }) => !rulingOn.has(label));

  function repeatedBy(claim: Claim): Claim | undefined {
    const ruling = rulingOn.get(claim.label);
    if (!ruling) return unruled.find((other) => onSameLines(other, claim));
    return ruling.ruling === "duplicate" ? byLabel.get(ruling.same_as) : undefined;
  }

  function leadOf(claim: Claim, chain: Claim[] = []): Claim {
    const loopStart = chain.indexOf(claim);
    if (loopStart >= 0) {
      // Duplicates that name each other all go to the same one of them.
      const loop = chain.slice(loopStart);
      return claims.find((each) => loop.includes(each)) ?? claim;
    }
    const next = repeatedBy(claim);
    return next ? leadOf(next, [...chain, claim]) : claim;
  }

  const groups = groupBy(claims, (claim) => leadOf(claim));
  return [...groups].map(([lead, members]) => ({ lead, claims: members, ruling: rulingOn.get(lead.label) }));
}
