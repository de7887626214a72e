import { messageOf } from "../common/failure.ts";
import { clip, count } from "../common/text.ts";
import type { Finding } from "../findings/finding.ts";
import { threadId } from "../findings/id.ts";
import { md } from "../report/blocks.ts";
import { toText } from "../report/markdown.ts";
import { isThreadOf } from "../state/current-findings.ts";
import { marker } from "../state/records.ts";
import { clearDrafts, postPendingReview } from "./pending-review.ts";
import type { Writer } from "./writer.ts";

const MAX_REASON = 2000;

type Fixes = { run: string; commit: string; findings: Finding[]; onWarning(message: string): void };

/** Tells the thread of each finding that a run found fixed, in one mail for them all. Safe to repeat. */
export async function postFixed(writer: Writer, { run, commit, findings, onWarning }: Fixes): Promise<void> {
  const at = { code: commit.slice(0, 7) };
  const replies = findings.flatMap((finding) => {
    const thread = writer.conversation.reviewThreads.find((each) => isThreadOf(each, finding));
    const text = toText([md`**Fixed** as of ${at}: ${clip(finding.fixed?.how ?? "", MAX_REASON)}`]);
    const body = `${marker(`fixed-${threadId(finding)}-${run}`)}\n\n${text}`;
    return thread && !writer.findPosted(body) ? { threadNodeId: thread.nodeId, under: thread.notes[0]?.id, body } : [];
  });

  if (replies.length > 1) {
    const body = `${marker(`fixed-${run}`)}\n\n${toText([md`${count(replies.length, "finding")} fixed as of ${at}.`])}`;
    try {
      await clearDrafts(writer);
      await postPendingReview(writer, { commit, body, replies });
      return;
    } catch (error) {
      onWarning(`The pending review failed, so each fix is told by itself: ${messageOf(error)}`);
      await writer.refresh();
      await clearDrafts(writer);
    }
  }
  for (const { body, under } of replies) {
    await writer.waitForGap();
    await writer.comment(body, under);
  }
}
