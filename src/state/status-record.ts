import { sum } from "../common/lists.ts";
import { type Finding, weighs, worstFirst } from "../findings/finding.ts";
import type { Conversation } from "../github/conversation.ts";
import type { History } from "./history.ts";
import type { Revision, Spending, StatusRecord, VerdictRecord } from "./schema.ts";
import { isSameRevision } from "./standing.ts";

// The ways in which the status comment's record changes. Each gives a new record.

const MAX_RUNS = 300;
const MAX_NAMED = 10;

/** The record as it stands, or a first one that begins at `now`. */
export function currentStatus({ status, runs }: History, now: string): StatusRecord {
  const first = { type: "status" as const, since: now, earlierCents: 0, quiet: [], named: [] };
  const record = status?.record ?? first;
  const dropped = runs.slice(0, -MAX_RUNS);
  return {
    ...record,
    runs: runs.slice(-MAX_RUNS),
    earlierCents: record.earlierCents + sum(dropped.map(({ cents }) => cents)),
  };
}

export const withRun = (record: StatusRecord, spending: Spending): StatusRecord => ({
  ...record,
  runs: [...record.runs.filter(({ run }) => run !== spending.run), spending],
});

export const withQuietVerdict = (record: StatusRecord, verdict: VerdictRecord): StatusRecord => ({
  ...record,
  quiet: [...record.quiet.filter(({ kind }) => kind !== verdict.kind), verdict],
});

export function withNamed(
  record: StatusRecord,
  { commit, baseBranch }: Revision,
  { notes }: Conversation,
): StatusRecord {
  const last = record.named.at(-1);
  if (last && isSameRevision(last, { commit, baseBranch })) return record;
  const lastCommentId = notes.findLast(({ kind }) => kind === "comment")?.id ?? 0;
  const named = { commit, baseBranch, at: new Date().toISOString(), lastCommentId };
  return { ...record, named: [...record.named, named].slice(-MAX_NAMED) };
}

/** With a copy of the findings. When they do not all fit, those that a gate weighs go in without their text. */
export function withCopy(
  record: StatusRecord,
  { at, findings }: { at: string; findings?: Finding[] | undefined },
  fits: (record: StatusRecord) => boolean,
): StatusRecord {
  if (!findings) return record;
  const holding = (kept: Finding[]): StatusRecord => ({ ...record, copy: { at, findings: kept } });
  if (fits(holding(findings))) return holding(findings);

  let kept = findings.filter(weighs).map((finding) => ({ ...finding, text: "", fix: "" }));
  kept.sort(worstFirst);
  while (kept.length > 1 && !fits(holding(kept))) kept = kept.slice(0, Math.floor(kept.length * 0.8));
  return holding(kept);
}
