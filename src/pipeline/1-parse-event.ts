import { findCommand, type Typed, wordOf } from "../command/find.ts";
import { digest } from "../common/digest.ts";
import { markerOf } from "../state/records.ts";

/** What an event asks of Council. It is plain JSON, so a queue can store it. */
export type Request = {
  /** The same for every delivery of one event. */
  id: string;
  repository: string;
  number: number;
} & (
  | { kind: "command"; typed: Typed; by: string; at: string; comment?: { id: number; inReview: boolean } }
  /** A label was added, or a pull request that has labels has something new to review. */
  | { kind: "label"; labels: string[]; head?: string | undefined }
);

type Subject = { number: number; labels?: { name: string }[]; head?: { sha: string } };

export type Payload = {
  action?: string;
  repository?: { full_name: string };
  sender?: { login: string; type: string };
  issue?: Subject;
  pull_request?: Subject;
  label?: { name: string };
  comment?: { id: number; body: string | null; created_at: string };
};

/** Every event that can ask something of Council, with its actions. */
export const EVENTS = {
  issue_comment: ["created"],
  pull_request_review_comment: ["created"],
  pull_request_review: ["submitted"],
  issues: ["labeled"],
  pull_request: ["opened", "edited", "labeled", "synchronize", "ready_for_review", "reopened", "closed"],
  merge_group: ["checks_requested"],
} as const;

const NEW_CODE = ["synchronize", "ready_for_review", "reopened"];

/** Decides from the payload alone, with no request to GitHub. Most events ask nothing. */
export function parseEvent(
  event: string,
  { action, repository, sender, comment, label, ...payload }: Payload,
): Request | undefined {
  const subject = payload.issue ?? payload.pull_request;
  if (!subject || !repository || !sender) return undefined;
  const place = { repository: repository.full_name, number: subject.number };

  if (event === "issue_comment" || event === "pull_request_review_comment") {
    // Under a personal token, our own comments come from a user.
    if (action !== "created" || sender.type === "Bot" || !comment?.body || markerOf(comment.body)) return undefined;
    const typed = findCommand(comment.body);
    const source = { id: comment.id, inReview: event !== "issue_comment" };
    return (
      typed && {
        ...place,
        id: digest(place, source),
        kind: "command",
        typed,
        by: sender.login,
        at: comment.created_at,
        comment: source,
      }
    );
  }

  if (!/^(issues|pull_request|pull_request_target)$/.test(event)) return undefined;
  const added = action === "labeled" && sender.type !== "Bot" ? label?.name : undefined;
  // A bot's push counts: the authority for the run is the person who added the label.
  const pushed = !!payload.pull_request && NEW_CODE.includes(action ?? "");
  const labels = added ? [added] : pushed ? (subject.labels ?? []).map(({ name }) => name) : [];
  const head = payload.pull_request?.head?.sha;
  return labels.length ? { ...place, id: digest(place, action, labels, head), kind: "label", labels, head } : undefined;
}

/** `cancel` and `help` change nothing on the thread, so they need not wait for the run in progress. */
export const waitsItsTurn = (request: Request): boolean => request.kind === "label" || !wordOf(request.typed);
