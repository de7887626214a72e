import type { Claim } from "../../src/findings/finding.ts";
import { ground } from "../../src/findings/ground.ts";
import { onChange } from "../../src/modes/council/answers.ts";
import type { Seating } from "../../src/modes/council/seating.ts";
import { LOOKUP_ROUNDS, seatTask } from "../../src/modes/council/tasks.ts";
import { PERSONAS } from "../../src/modes/personas.ts";
import { personaSeat } from "../../src/rounds/persona-seat.ts";
import { readInParts } from "../../src/rounds/read-in-parts.ts";
import { openMeetingIn } from "./meeting.ts";
import type { Finding, Review } from "./results.ts";

const REVIEWER = personaSeat(PERSONAS.reviewer, "deep");
const ALONE: Seating = { seats: [REVIEWER], contrarian: "", why: "", options: [], effort: "standard" };

/** The folds that need no chair and no other seat. As in a council, a blocker needs no quote. */
function foldOf({ thereBefore, anchor, severity }: Claim): Finding["folded"] {
  if (thereBefore) return "there before";
  return anchor || severity === "blocker" ? null : "quote not found";
}

function findingOf(claim: Claim): Finding {
  const { severity, path, line, title, text, fix } = claim;
  return { severity, path, line, title, text, fix, seats: [REVIEWER.name], folded: foldOf(claim) };
}

/** What the council has to beat: its own Reviewer on the deep model, with the same prompt and tools, and no chair. */
export async function reviewAlone(cwd: string): Promise<Review> {
  const { meeting, minutes, source } = await openMeetingIn(cwd);
  const { room, briefed, raised } = await readInParts(meeting, source, [REVIEWER], [onChange]);
  const [{ answer }] = await room.fanOut("blind", [briefed(REVIEWER)], {
    round: "Review",
    shape: onChange,
    turns: LOOKUP_ROUNDS[ALONE.effort],
    prompt: (seat) => seatTask(seat, ALONE, source.packet),
  });
  const claims = await ground(room, source, [...raised, { seat: REVIEWER.name, findings: answer.findings }]);

  const { gaps, calls, cents } = minutes();
  const dropped = gaps.find(({ kind }) => kind === "dropped");
  if (dropped) throw new Error(`${dropped.seat} did not answer in ${dropped.round}: ${dropped.why}.`);
  return { findings: claims.map(findingOf), calls, dollars: cents / 100 };
}
