import * as z from "zod";
import { choice } from "../meeting/answer-fields.ts";
import { squashed } from "../packet/locate.ts";
import type { Dissent } from "../report/report.ts";
import { type Claim, type Finding, SEVERITIES, type Settled, worstFirst } from "./finding.ts";
import { newFindingId } from "./id.ts";

export const rulingsField = z.array(
  z.object({
    id: z.string(),
    reason: z
      .string()
      .describe(
        "One sentence with the evidence that you checked, as file:line where you can. Do not restate the finding.",
      ),
    ruling: choice(["keep", "duplicate", "set aside"]),
    same_as: z
      .string()
      .describe('For a duplicate, the id of the finding that you keep, or of the earlier finding. Otherwise "".'),
    severity: choice(SEVERITIES),
  }),
);

type Ruling = z.infer<typeof rulingsField>[number];

export const RULING_RULES =
  "Rule on every <finding>. Authors switch a reviewer off for one wrong finding, and ship a bug for one missed, so check each against the code yourself. Keep it when you can trace the failure and this change causes or exposes it. Set it aside when the code prevents it, when it was there before, when it is plainly what the change set out to do, or when it is taste or speculation. Findings with one cause are duplicates: keep the clearest. Grade what you keep by its real harm; a blocker needs a failure that you traced.";

const samePlace = ({ path, anchor: a }: Claim | Finding, { path: other, anchor: b }: Claim): boolean =>
  path === other && !!a && !!b && a.side === b.side && a.from <= b.to && b.from <= a.to;

/** Turns claims into findings. Nothing is lost: a claim is kept, merged into another, already open, or logged as dissent. */
export function applyRulings(
  claims: Claim[],
  rulings: Ruling[],
  earlier: Map<string, Finding>,
  { chair, commit, panel, takenIds }: { chair: string; commit: string; panel: number; takenIds: string[] },
): { findings: Finding[]; setAside: Dissent[]; regraded: Settled[]; upheld: Set<string> } {
  const ruled = new Map(rulings.map((ruling) => [ruling.id, ruling]));
  const grounded = new Map(claims.flatMap((claim) => (claim.anchor ? [[claim.label, claim]] : [])));

  function original(claim: Claim, seen = new Set<Claim>()): Claim {
    const ruling = ruled.get(claim.label);
    const twin = ruling
      ? ruling.ruling === "duplicate" && grounded.get(ruling.same_as)
      : [...grounded.values()].find((other) => samePlace(other, claim) && !ruled.has(other.label));
    seen.add(claim);
    if (!twin) return claim;
    // Duplicates that name each other all go to the same one of them.
    return seen.has(twin)
      ? ([...seen].slice([...seen].indexOf(twin)).sort((a, b) => a.label.localeCompare(b.label))[0] as Claim)
      : original(twin, seen);
  }

  const findings: Finding[] = [];
  const setAside: Dissent[] = [];
  const regraded: Settled[] = [];
  const upheld = new Set<string>();
  const roots = new Map([...grounded.values()].map((claim) => [claim, original(claim)]));
  for (const claim of new Set(roots.values())) {
    const group = [...roots].flatMap(([other, root]) => (root === claim ? other : []));
    const ruling = ruled.get(claim.label);
    const log = (fate: string, why: string): unknown =>
      setAside.push(
        ...group.map(({ seat, title, path, anchor }) => ({
          seat,
          words: `${title} (\`${path}:${anchor?.from}\`).`,
          fate,
          why,
        })),
      );
    if (ruling?.ruling === "set aside") {
      log("set aside", ruling.reason);
      continue;
    }
    for (const { seat } of group) upheld.add(seat);
    const severity = ruling?.severity ?? (group.toSorted(worstFirst)[0] as Claim).severity;
    const named = ruling?.ruling === "duplicate" ? earlier.get(ruling.same_as) : undefined;
    if (named && worstFirst(named, { severity }) > 0) regraded.push({ id: named.id, how: "raised again", severity });
    if (named) continue;
    // The same lines are the same finding, unless it is worse. One that the chair kept needs the very same quote.
    const repeats = (old: Finding): boolean =>
      samePlace(old, claim) &&
      worstFirst(old, { severity }) <= 0 &&
      (!ruling || squashed(old.quote) === squashed(claim.quote));
    if ([...earlier.values()].some(repeats)) {
      log("not posted again", "An earlier finding is on these lines.");
      continue;
    }

    const echoes = group
      .filter((other) => other !== claim && (other.seat !== claim.seat || !ruling))
      .map(({ seat, blind, text }) => ({
        seat,
        act: blind && seat !== claim.seat ? "found this independently" : "also raised this",
        text,
      }));
    const act = severity === claim.severity ? "checked" : `checked, and regraded it from ${claim.severity}`;
    const check = ruling ? [{ seat: chair, act, text: ruling.reason }] : [];
    const { label: _label, blind: _blind, ...finding } = claim;
    const title = ruling ? claim.title : `${claim.title} (not checked by the chair)`;
    findings.push({
      ...finding,
      id: newFindingId(claim, [...takenIds, ...findings.map(({ id }) => id)]),
      foundBy: [...new Set(group.map(({ seat }) => seat))],
      panel,
      commit,
      title,
      severity,
      replies: [...echoes, ...group.flatMap(({ replies }) => replies), ...check],
    });
  }
  findings.sort(worstFirst);
  for (const claim of claims.filter(({ anchor }) => !anchor)) {
    const { label: _label, blind: _blind, ...finding } = claim;
    const id = newFindingId(claim, [...takenIds, ...findings.map(({ id }) => id)]);
    findings.push({ ...finding, id, foundBy: [claim.seat], panel, commit, folded: "quote not found" });
  }
  return { findings, setAside, regraded, upheld };
}
