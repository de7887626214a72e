import { unique } from "../common/lists.ts";
import type { Precedent } from "../common/precedent.ts";
import type { Dissent } from "../report/report.ts";
import { type Duplicates, groupDuplicates } from "./duplicates.ts";
import { type Claim, type Finding, worstFirst } from "./finding.ts";
import { foldOf, type Panel } from "./fold.ts";
import { newFindingId } from "./id.ts";
import { mergeClaims } from "./merge.ts";
import { type RaisedAgain, raisedAgain, repeatedFinding } from "./repeats.ts";
import type { Ruling } from "./ruling-schema.ts";

export type RulingContext = {
  chair: string;
  commit: string;
  /** How many seats answered. */
  voices: number;
  /** Empty when the seats had different tasks. */
  panel: Panel;
  /** Earlier findings that are not fixed, by the ids that the chair saw. */
  earlier: Map<string, Finding>;
  takenIds: string[];
  precedents: Precedent[];
};

export type Ruled = {
  findings: Finding[];
  settled: RaisedAgain[];
  /** The earlier findings that seats raised once more. */
  repeated: Finding[];
  /** The claims that became no finding, each with the reason. */
  dissent: Dissent[];
  /** The seats that raised findings, all of which were set aside. */
  refuted: string[];
  /** The seats that raised again what they had conceded. */
  relapsed: string[];
};

const asDissent = ({ claims }: Duplicates, fate: string, why: string): Dissent[] =>
  claims.map(({ seat, title, path, line }) => ({ seat, words: `${title} (\`${path}:${line}\`).`, fate, why }));

const seatsBehind = (groups: Duplicates[]): string[] =>
  unique(groups.flatMap(({ claims }) => claims.map(({ seat }) => seat)));

const byRank = (a: Finding, b: Finding): number => worstFirst(a, b) || b.foundBy.length - a.foundBy.length;

/** Memory never hides a blocker, so the chair cannot lower one on the strength of an old dismissal. */
function keepingBlockers(group: Duplicates, earlier: RulingContext["earlier"]): Duplicates {
  const { ruling, claims } = group;
  if (!ruling || !claims.some(({ severity }) => severity === "blocker")) return group;
  const leansOnMemory =
    ruling.ruling === "dismissed before" || earlier.get(ruling.same_as)?.folded === "dismissed before";
  return leansOnMemory ? { ...group, ruling: { ...ruling, severity: "blocker" } } : group;
}

/** Turns claims into findings. Nothing is lost: a claim is kept, merged into another, already open, or logged as dissent. */
export function applyRulings(claims: Claim[], rulings: Ruling[], context: RulingContext): Ruled {
  const { chair, commit, voices, panel, earlier, precedents } = context;
  const groups = groupDuplicates(claims, rulings).map((group) => keepingBlockers(group, earlier));
  const setAside = groups.filter(({ ruling }) => ruling?.ruling === "set aside");
  const upheld = groups.filter(({ ruling }) => ruling?.ruling !== "set aside");
  const upheldSeats = seatsBehind(upheld);
  const takenIds = [...context.takenIds];
  const ruled: Ruled = {
    findings: [],
    settled: [],
    repeated: [],
    dissent: setAside.flatMap((group) => asDissent(group, "set aside", group.ruling?.reason ?? "")),
    refuted: seatsBehind(setAside).filter((seat) => !upheldSeats.includes(seat)),
    relapsed: [],
  };

  for (const group of upheld) {
    const id = newFindingId(group.lead, takenIds);
    const merged = { ...mergeClaims(group, chair, precedents), id, panel: voices, commit };
    const finding = { ...merged, folded: foldOf(merged, group, panel) };
    const old = repeatedFinding(finding, group.ruling, earlier);
    if (!old) {
      takenIds.push(id);
      ruled.findings.push(finding);
      continue;
    }
    ruled.repeated.push(old);
    const change = raisedAgain(old, finding, group.ruling);
    if (change) ruled.settled.push(change);
    else if (group.ruling?.ruling !== "duplicate")
      ruled.dissent.push(...asDissent(group, "not posted again", "An earlier finding is on these lines."));
    if (old.dismissal?.how === "conceded" && finding.foundBy.includes(old.seat)) ruled.relapsed.push(old.seat);
  }
  // Several repeats can name one earlier finding, and the worst of them must be found first.
  const settled = ruled.settled.toSorted(worstFirst);
  return { ...ruled, findings: ruled.findings.toSorted(byRank), settled, relapsed: unique(ruled.relapsed) };
}
