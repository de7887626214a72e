import type { Dismissal, Finding } from "../findings/finding.ts";
import { threadId } from "../findings/id.ts";
import type { HasAccess } from "../github/access.ts";
import type { Conversation, ReviewThread } from "../github/conversation.ts";
import type { History } from "./history.ts";
import { markerOf } from "./records.ts";

export const isThreadOf = ({ notes: [first] }: ReviewThread, finding: Finding): boolean =>
  first?.ours === true && markerOf(first.body)?.id === threadId(finding);

/** A dismissal clears a gate when it comes from a writer other than the author, or from an admin. */
export async function weighDismissal(
  dismissal: Pick<Dismissal, "by" | "how" | "why">,
  { author }: Conversation,
  hasAccess: HasAccess,
): Promise<Dismissal> {
  const byAuthor = dismissal.by.toLowerCase() === author.toLowerCase();
  return { ...dismissal, byAuthor, clears: await hasAccess(dismissal.by, byAuthor ? "admin" : "write") };
}

/** The writers who have resolved a thread or given it a 👎. */
async function dismissalsIn(
  thread: ReviewThread,
  conversation: Conversation,
  hasAccess: HasAccess,
): Promise<Dismissal[]> {
  const resolved = thread.resolvedBy ? [{ by: thread.resolvedBy, how: "resolved" as const }] : [];
  const downvoted = thread.downvoters.map((by) => ({ by, how: "thumbs down" as const }));
  const dismissals: Dismissal[] = [];
  for (const gesture of [...resolved, ...downvoted]) {
    if (await hasAccess(gesture.by, "write"))
      dismissals.push(await weighDismissal({ ...gesture, why: "" }, conversation, hasAccess));
  }
  return dismissals;
}

/** A resolve and a 👎 can be taken back, so they count only as the thread shows them now. */
const lastingDismissals = ({ dismissal }: Finding): Dismissal[] =>
  dismissal?.how === "command" || dismissal?.how === "conceded" ? [dismissal] : [];

/** The recorded findings, with their links and with the dismissals that their threads show now. */
export async function readThreadsOf(
  conversation: Conversation,
  { findings, verdicts }: History,
  hasAccess: HasAccess,
): Promise<Finding[]> {
  async function update(finding: Finding): Promise<Finding> {
    const thread = conversation.reviewThreads.find((each) => isThreadOf(each, finding));
    const inThread = thread ? await dismissalsIn(thread, conversation, hasAccess) : [];
    const dismissals = [...lastingDismissals(finding), ...inThread];
    return {
      ...finding,
      url: thread?.notes[0]?.url ?? verdicts.find(({ id }) => id === finding.run)?.notes[0]?.url,
      dismissal: dismissals.find(({ clears }) => clears) ?? dismissals[0],
    };
  }
  return Promise.all(findings.map(update));
}
