import { digest } from "../common/digest.ts";
import { sum } from "../common/lists.ts";
import { clip, visible } from "../common/text.ts";
import type { Finding } from "../findings/finding.ts";
import type { Conversation } from "../github/conversation.ts";
import type { Input, Past } from "../modes/mode.ts";
import type { Command } from "../pipeline/3-select-mode.ts";
import { STATUS } from "../publish/status-comment.ts";
import { markerOf, recordsIn, type Spending, type StatusRecord, type Stored, type VerdictRecord } from "./records.ts";

const DAY_MS = 86_400_000;
const MAX_EARLIER = 24_000;
/** These change how hard a mode looks, and not what it looks for. */
const INCIDENTAL = ["full", "debate", "deep", "size", "mode", "stress"];

export const topicOf = ({ topic }: Command): string => digest(topic.toLowerCase().replace(/\s+/g, " "));

export const kindOf = (command: Command): string =>
  digest(
    command.mode,
    topicOf(command),
    command.flags.filter(([flag]) => !INCIDENTAL.includes(flag)),
  );

/** What the records on a thread say has happened there. */
export class History {
  readonly status: Stored<StatusRecord> | undefined;
  /** Oldest first. */
  readonly verdicts: Stored<VerdictRecord>[];
  #thread: Conversation;

  constructor(thread: Conversation) {
    const stored = recordsIn(thread, thread.notes);
    const isStatus = ({ id }: Stored<unknown>): boolean => id.startsWith(STATUS);
    const status = stored.findLast(isStatus) as Stored<StatusRecord> | undefined;
    const quiet = status?.record.quiet.map((record) => ({ id: record.run, record, notes: status.notes })) ?? [];
    this.#thread = thread;
    this.status = status;
    this.verdicts = [...(stored.filter((each) => !isStatus(each)) as Stored<VerdictRecord>[]), ...quiet].sort((a, b) =>
      a.record.at.localeCompare(b.record.at),
    );
  }

  /** Every run so far. A verdict's own record counts too, so deleting the status comment resets no cap. */
  get runs(): Spending[] {
    const listed = this.status?.record.runs ?? [];
    const runs = new Map(listed.map((run) => [run.run, run]));
    for (const { run, at, cents } of this.verdicts.map(({ record }) => record)) {
      const folded = this.status?.record.earlierCents && !runs.has(run) && at < (listed[0]?.at ?? "");
      if (!folded) runs.set(run, { run, at, auto: false, capCents: cents, ...runs.get(run), cents, ended: true });
    }
    return [...runs.values()].sort((a, b) => a.at.localeCompare(b.at));
  }

  /** A run that was killed could not say what it spent, so it counts at its cap. */
  get today(): { cents: number; unfinished: number } {
    const today = this.runs.filter(({ at }) => Date.now() - Date.parse(at) < DAY_MS);
    const cents = sum(today.map(({ ended, cents, capCents }) => (ended ? cents : Math.max(cents, capCents))));
    return { cents, unfinished: today.filter(({ ended }) => !ended).length };
  }

  /** The automatic runs since a person last gave a command. */
  get autoRuns(): Spending[] {
    const { runs } = this;
    return runs.slice(runs.findLastIndex(({ auto }) => !auto) + 1);
  }

  isAnswered(run: string): boolean {
    const posted = this.#thread.notes.some(({ ours, body }) => ours && markerOf(body)?.id.startsWith(run));
    return posted || this.runs.some((each) => each.run === run && each.ended);
  }

  /** The last verdict in which seats deliberated. */
  latest(among: (record: VerdictRecord) => unknown): Stored<VerdictRecord> | undefined {
    return this.verdicts.findLast(({ record }) => record.end === "verdict" && among(record));
  }

  earlier(modes: string[]): Input["earlier"] {
    const last = this.latest(({ mode }) => modes.includes(mode));
    return (
      last && {
        text: clip(visible(last.notes.map(({ body }) => body).join("\n\n")), MAX_EARLIER),
        dissent: last.record.dissent,
      }
    );
  }

  /** Comment ids rise with time, and unlike timestamps they never tie. */
  past(mode: string, commentId = Number.POSITIVE_INFINITY): Past[] {
    const own = this.verdicts.filter(({ record }) => record.mode === mode && record.state !== undefined);
    return own.map(({ record: { run, state }, notes }) => ({
      run,
      state,
      seen: notes.every(({ id }) => id < commentId),
    }));
  }

  /** The findings that stand, each with its link, and with who dismissed it if anyone who may has. */
  async standing(mayCommand: (login: string) => Promise<boolean>): Promise<Finding[]> {
    const copy = this.status?.record.standing;
    const latest = this.verdicts.findLast(({ record }) => record.findings)?.record;
    const findings = (copy && copy.at > (latest?.at ?? "") ? copy : latest)?.findings ?? [];
    return Promise.all(
      findings.map(async (finding) => {
        const thread = this.#thread.reviewThreads.find(
          ({ notes: [first] }) => first?.ours && markerOf(first.body)?.id === `${finding.run}-${finding.id}`,
        );
        const url = thread?.notes[0]?.url ?? this.verdicts.find(({ id }) => id === finding.run)?.notes[0]?.url;
        for (const login of [thread?.resolvedBy, ...(thread?.downvoters ?? [])]) {
          if (login && (await mayCommand(login)))
            return {
              ...finding,
              ...(url && { url }),
              dismissal: { by: login, how: "resolved" as const, why: "", byAuthor: false, clears: true },
            };
        }
        return { ...finding, ...(url && { url }) };
      }),
    );
  }
}
