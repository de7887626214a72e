import type { Finding } from "../findings/finding.ts";
import type { Conversation } from "../github/conversation.ts";
import { markerOf, recordsIn, type Stored } from "./records.ts";
import type { Acceptance, AnyRecord, Review, Spending, StatusRecord, VerdictRecord } from "./schema.ts";

/** What the records on an issue or a pull request say has happened there. Every list is oldest first. */
export type History = {
  status: Stored<StatusRecord> | undefined;
  verdicts: Stored<VerdictRecord>[];
  runs: Spending[];
  /** The reviews that can still be relied on, each with the kind of command that made it. */
  reviews: (Review & { kind: string; at: string })[];
  /** There were reviews, but records of findings may have been lost since. */
  lostReviews: boolean;
  /** As last recorded. `readCurrent` brings them up to date. */
  findings: Finding[];
  acceptances: Acceptance[];
  /** The id of everything that we have posted. */
  postedIds: string[];
};

type Snapshot = { at: string; format: number; findings: Finding[] };

const oldestFirst = (a: { at: string }, b: { at: string }): number => a.at.localeCompare(b.at);

const isOfType =
  <T extends AnyRecord["type"]>(type: T) =>
  (stored: Stored<AnyRecord>): stored is Stored<Extract<AnyRecord, { type: T }>> =>
    stored.record.type === type;

/** A verdict's own record counts too, so deleting the status comment resets no cap. */
function runsIn(status: StatusRecord | undefined, verdicts: VerdictRecord[]): Spending[] {
  const listed = status?.runs ?? [];
  const runs = new Map(listed.map((run) => [run.run, run]));
  const summedUntil = status?.earlierCents ? (listed[0]?.at ?? "") : "";
  for (const { run, at, cents } of verdicts) {
    const isSummed = !runs.has(run) && at < summedUntil;
    if (!isSummed) runs.set(run, { run, at, auto: false, capCents: cents, ...runs.get(run), cents, ended: true });
  }
  return [...runs.values()].sort(oldestFirst);
}

/** The latest word on each finding. One that a later record lacks is kept, so a lost record closes nothing. */
function findingsIn(snapshots: Snapshot[]): Finding[] {
  let findings = new Map<string, Finding>();
  for (const snapshot of snapshots.toSorted(oldestFirst)) {
    // Format 1 had no word for a fixed finding but to leave it out.
    if (snapshot.format === 1) findings = new Map();
    for (const finding of snapshot.findings) findings.set(finding.id, finding);
  }
  return [...findings.values()];
}

export function readHistory(conversation: Conversation): History {
  const stored = recordsIn(conversation, conversation.notes);
  const status = stored.findLast(isOfType("status"));
  const quiet = status ? status.record.quiet.map((record) => ({ ...status, id: record.run, record })) : [];
  const verdicts = [...stored.filter(isOfType("verdict")), ...quiet].sort((a, b) => oldestFirst(a.record, b.record));
  const dismissals = stored.filter(isOfType("dismissal"));
  const records = verdicts.map(({ record }) => record);

  // The copy comes first, so that the record that it was made from, which may say more, wins the tie.
  const copy = status?.record.copy ? [{ ...status.record.copy, format: status.format }] : [];
  const recorded = [...verdicts, ...dismissals].flatMap(({ format, record: { at, findings } }) =>
    findings ? { at, format, findings } : [],
  );

  // The status comment has the only copy that no edit of a verdict can void. Without it, a blocker may be missing.
  const reviewed = records.filter(({ review }) => review);
  const reliable = reviewed.filter(({ at }) => status !== undefined && at >= status.record.since);
  return {
    status,
    verdicts,
    runs: runsIn(status?.record, records),
    reviews: reliable.flatMap(({ review, kind, at }) => (review ? { ...review, kind, at } : [])),
    lostReviews: reliable.length < reviewed.length,
    findings: findingsIn([...copy, ...recorded]),
    acceptances: dismissals.flatMap(({ record }) => record.accepted ?? []),
    postedIds: conversation.notes.flatMap(({ ours, body }) => (ours ? (markerOf(body)?.id ?? []) : [])),
  };
}

export function isAnswered({ postedIds, runs }: History, run: string): boolean {
  return postedIds.some((id) => id.startsWith(run)) || runs.some((each) => each.run === run && each.ended);
}
