import type { Claim } from "../../src/findings/finding.ts";
import { ground } from "../../src/findings/ground.ts";
import type { Seat } from "../../src/meeting/types.ts";
import { onChange, seatTask } from "../../src/modes/council/answers.ts";
import { PERSONAS } from "../../src/modes/personas.ts";
import { readInParts } from "../../src/rounds/read-in-parts.ts";
import { openMeetingIn } from "./meeting.ts";
import type { Finding, Review } from "./results.ts";

const { name, brief } = PERSONAS.reviewer;
const REVIEWER: Seat = { name, tier: "deep", role: `You are the ${name}.\n${brief}` };

/** The folds that need no chair and no other seat. As in a council, a blocker needs no quote. */
function foldOf({ thereBefore, anchor, severity }: Claim): Finding["folded"] {
  if (thereBefore) return "there before";
  return anchor || severity === "blocker" ? null : "quote not found";
}

function findingOf(claim: Claim): Finding {
  const { severity, path, line, title, text, fix } = claim;
  return { severity, path, line, title, text, fix, seats: [name], folded: foldOf(claim) };
}

/** What the council has to beat: its own Reviewer on the deep model, with the same prompt and tools, and no chair. */
export async function reviewAlone(cwd: string): Promise<Review> {
  const { meeting, minutes, source } = await openMeetingIn(cwd);
  const { room, briefed, raised } = await readInParts(meeting, source, [REVIEWER], [onChange]);
  const [{ answer }] = await room.fanOut("blind", [briefed(REVIEWER)], {
    round: "Review",
    shape: onChange,
    prompt: () => seatTask({ isChange: true, topic: "", options: [], contrarian: false }),
  });
  const claims = await ground(room, source, [...raised, { seat: name, findings: answer.findings }]);

  const { gaps, calls, cents } = minutes();
  const dropped = gaps.find(({ kind }) => kind === "dropped");
  if (dropped) throw new Error(`${name} did not answer in ${dropped.round}: ${dropped.why}.`);
  return { findings: claims.map(findingOf), calls, dollars: cents / 100 };
}
