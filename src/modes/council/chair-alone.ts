import { paragraphs } from "../../common/tagged.ts";
import { isOpen } from "../../findings/finding.ts";
import type { Meeting } from "../../meeting/types.ts";
import type { Outcome } from "../../report/report.ts";
import { closingShape } from "../../rounds/closing-schema.ts";
import { synthesise } from "../../rounds/synthesise.ts";
import type { Input } from "../mode.ts";

const rulingsOnly = closingShape("submit_synthesis", "Your rulings.", {});

const TASK = paragraphs(
  "No voice was heard, since this change has no new code to review. Something that nobody reviews may have changed, such as a lockfile, or code may have been taken back.",
  "Check each open <earlier_finding> against the repository as it is now, and say which are fixed.",
);

export const isForChairAlone = ({ source: { packet }, earlierFindings }: Input): boolean =>
  packet.isChange && !packet.topic && packet.parts.length === 0 && earlierFindings.some(isOpen);

/** With nothing for seats to read, the chair only checks whether the open findings still stand. */
export async function checkEarlierFindings(meeting: Meeting, { source, earlierFindings }: Input): Promise<Outcome> {
  const room = meeting.within("room", { context: [source.packet.overview], tools: [...source.tools, rulingsOnly] });
  const { settled } = await synthesise(room, source, "synthesis", {
    shape: rulingsOnly,
    task: TASK,
    statements: [],
    objections: [],
    earlierFindings,
  });
  return { method: "no new code, so only the earlier findings were checked", blocks: [], settled };
}
