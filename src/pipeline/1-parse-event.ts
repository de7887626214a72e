import { readDirect } from "../command/direct.ts";
import { findCommand, type Typed } from "../command/find.ts";
import { digest } from "../common/digest.ts";
import { markerOf } from "../state/records.ts";

/** Every event that can ask something of Council, with its actions. */
export const EVENTS = {
  issue_comment: ["created"],
  pull_request_review_comment: ["created"],
  pull_request_review: ["submitted"],
  issues: ["labeled"],
  pull_request: ["opened", "edited", "labeled", "synchronize", "ready_for_review", "reopened", "closed"],
  merge_group: ["checks_requested"],
} as const;

type Address = { repository: string; number: number };

/** What an event asks of Council. It is plain JSON, and the App's queue may hold one from an earlier release. */
export type Request = Address & {
  /** The same for every delivery of one event. */
  id: string;
} & (
    | { kind: "command"; typed: Typed; by: string; at: string; comment?: { id: number; inReview: boolean } }
    | { kind: "label"; labels: string[]; head?: string | undefined }
    /** A pull request was opened, closed, pushed to, made ready or given a new base. */
    | { kind: "change"; head: string | undefined }
    /** `number` is the group's last pull request. */
    | { kind: "merge group"; head: string; baseBranch: string }
  );

export type CommandRequest = Extract<Request, { kind: "command" }>;

export type Payload = {
  action?: string;
  repository?: { full_name: string };
  sender?: { login: string; type: string };
  issue?: { number: number };
  pull_request?: { number: number; head?: { sha: string } };
  label?: { name: string };
  comment?: { id: number; body: string | null; created_at: string };
  review?: { id: number; body: string | null; submitted_at: string };
  changes?: { base?: unknown };
  merge_group?: { head_sha: string; head_ref: string; base_ref: string };
};

function isWanted(event: string, action = ""): boolean {
  const actions: Record<string, readonly string[]> = { ...EVENTS, pull_request_target: EVENTS.pull_request };
  return Object.hasOwn(actions, event) && actions[event]?.includes(action) === true;
}

function parseComment(event: string, address: Address, { sender, comment, review }: Payload): Request | undefined {
  const body = comment?.body ?? review?.body;
  // Under a personal token, our own comments come from a user.
  if (!sender || sender.type === "Bot" || !body || markerOf(body)) return undefined;
  const typed = findCommand(body);
  if (!typed) return undefined;
  const command = { ...address, kind: "command" as const, typed, by: sender.login };
  if (!comment) return { ...command, id: digest(address, { review: review?.id }), at: review?.submitted_at ?? "" };
  const source = { id: comment.id, inReview: event !== "issue_comment" };
  return { ...command, id: digest(address, source), at: comment.created_at, comment: source };
}

function parseLabel(address: Address, { sender, label, pull_request }: Payload): Request | undefined {
  if (!label || sender?.type === "Bot") return undefined;
  const labels = [label.name];
  const head = pull_request?.head?.sha;
  return { ...address, id: digest(address, "labeled", labels, head), kind: "label", labels, head };
}

/** A bot's push counts: the authority for a run is a person's label, or the config. */
function parseChange(address: Address, { action, changes, pull_request }: Payload): Request | undefined {
  if (action === "edited" && !changes?.base) return undefined;
  const head = pull_request?.head?.sha;
  return { ...address, id: digest(address, action, head, changes?.base), kind: "change", head };
}

function parseMergeGroup(repository: string, group: NonNullable<Payload["merge_group"]>): Request | undefined {
  const number = Number(/\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref)?.[1]);
  if (!number) return undefined;
  const baseBranch = group.base_ref.replace(/^refs\/heads\//, "");
  return {
    repository,
    number,
    id: digest(repository, group.head_sha),
    kind: "merge group",
    head: group.head_sha,
    baseBranch,
  };
}

/** Decides from the payload alone, with no request to GitHub. Most events ask nothing. */
export function parseEvent(event: string, payload: Payload): Request | undefined {
  const repository = payload.repository?.full_name;
  if (!repository || !isWanted(event, payload.action)) return undefined;
  if (payload.merge_group) return parseMergeGroup(repository, payload.merge_group);
  const number = (payload.issue ?? payload.pull_request)?.number;
  if (!number) return undefined;
  const address = { repository, number };
  if (payload.comment || payload.review) return parseComment(event, address, payload);
  return payload.action === "labeled" ? parseLabel(address, payload) : parseChange(address, payload);
}

/** `cancel`, `help` and a hint change nothing in the conversation, so they need not wait for the run in progress. */
export function waitsItsTurn(request: Request): boolean {
  const direct = request.kind === "command" ? readDirect(request.typed) : undefined;
  return !direct || !["help", "cancel", "hint"].includes(direct.name);
}
