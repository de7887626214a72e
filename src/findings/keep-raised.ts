import type { Meeting } from "../meeting/types.ts";
import type { Source } from "../packet/source.ts";
import type { Minutes } from "../report/report.ts";
import { recallEarlier } from "./earlier.ts";
import type { Finding, Settled } from "./finding.ts";
import { placeClaims } from "./ground.ts";
import { applyRulings } from "./rulings.ts";

/** What the seats had raised when a run was cancelled or failed, as findings that the chair has not checked. */
export async function keepRaised(
  meeting: Meeting,
  source: Source,
  minutes: Minutes,
  earlierFindings: Finding[],
): Promise<{ findings: Finding[]; settled: Settled[] }> {
  // The minutes do not say who had seen what, so nobody is said to have found anything independently.
  const raised = minutes.said.flatMap(({ seat, findings = [] }) =>
    findings.map((finding) => ({ ...finding, seat, blind: false })),
  );
  if (raised.length === 0) return { findings: [], settled: [] };

  const scope = meeting.within("raised");
  const claims = await placeClaims(scope, source, raised);
  const earlier = await recallEarlier(scope, source, earlierFindings);
  const { findings, settled } = applyRulings(claims, [], {
    chair: "",
    commit: source.packet.commit,
    voices: minutes.seats.filter(({ votes, heard }) => votes && heard).length,
    panel: [],
    earlier: earlier.findings,
    takenIds: earlierFindings.map(({ id }) => id),
    precedents: source.packet.memory.precedents,
  });
  return { findings, settled };
}
