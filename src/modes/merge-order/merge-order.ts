import type { Pulls } from "../../packet/pulls.ts";
import { askBack, type Run } from "../mode.ts";
import { rosterOf, showRoster } from "./1-roster.ts";
import { findPath } from "./2-path.ts";
import { sendGo } from "./3-go.ts";
import type { MergeOrderFlag } from "./queue.ts";
import { linker } from "./show.ts";
import { stateOf } from "./state.ts";

/** Three runs, each chosen by the last record that the person had seen: the roster, the path and the go. */
export const mergeOrder: Run<MergeOrderFlag> = async (meeting, input) => {
  // Only a checkout has none, and the mode is refused there.
  const pulls = input.pulls as Pulls;
  const open = await meeting.step("open", () => pulls.list());
  if (!open[0]) return askBack("There are no open pull requests to put in order.", "");
  const queue = { meeting, input, pulls, open, link: linker(open[0].url) };
  if (input.dryRun) return findPath(queue, rosterOf(queue), "");

  const lastPosted = input.past.at(-1);
  const latest = stateOf(lastPosted);
  if (!input.flags.yes) return showRoster(queue, rosterOf(queue, latest));

  const lastSeen = input.past.findLast(({ seen }) => seen);
  const approved = stateOf(lastSeen);
  if (!lastSeen || !approved)
    return askBack(
      "There is nothing here to approve yet.",
      "Start with `/huddle --prs`, and say yes after the roster is posted.",
    );
  if (approved.stage === "roster" && lastSeen === lastPosted) return findPath(queue, approved, lastSeen.run);
  if (approved.stage === "path" && latest?.stage === "path" && latest.id === approved.id)
    return sendGo(queue, approved, latest.sent);
  return askBack(
    "This yes was written before my last comment, so it approves nothing.",
    "Read that comment, then say `/huddle --yes` again.",
  );
};
