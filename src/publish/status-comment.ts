import { digest } from "../common/digest.ts";
import { sum } from "../common/lists.ts";
import { masked } from "../common/secrets.ts";
import { dollars } from "../common/text.ts";
import { statusOf } from "../github/client.ts";
import { type Block, type Inline, md } from "../report/blocks.ts";
import { render } from "../report/markdown.ts";
import { marker, type Spending, type StatusRecord, type Stored, seal, type VerdictRecord } from "../state/records.ts";
import { MAX_BODY } from "./pages.ts";
import type { Posted, Writer } from "./writer.ts";

export const STATUS = "status";
const EDIT_GAP_MS = 3000;
const MAX_RUNS = 300;
/** What a quiet verdict must leave free, for the record to grow and for the next run's progress. */
const HEADROOM = 15_000;

/** A thread's one status comment. It is edited, because edits send no mail, and no edit holds up the run. */
export class Status {
  #writer: Writer;
  #id: string;
  #comment: Posted | undefined;
  #record: StatusRecord;
  #chunks: () => string[] = () => [];
  #writing: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  /** `run` names a new comment, so that one which somebody has edited is left alone. */
  constructor(writer: Writer, stored: Stored<StatusRecord> | undefined, runs: Spending[], run: string) {
    this.#writer = writer;
    this.#id = stored?.id ?? `${STATUS}-${digest(run)}`;
    this.#comment = stored?.notes[0];
    const earlierCents = (stored?.record.earlierCents ?? 0) + sum(runs.slice(0, -MAX_RUNS).map(({ cents }) => cents));
    this.#record = { quiet: [], ...stored?.record, runs: runs.slice(-MAX_RUNS), earlierCents };
  }

  /** Counts the run from before its first call. */
  begin(run: Spending, title: string): void {
    this.#record.runs = [...this.#record.runs.filter((each) => each.run !== run.run), run];
    this.#chunks = () => render([md`**${title}** is convening. \`/council cancel\` stops it.`]);
    this.#write().catch(() => {});
  }

  progress(title: string, blocks: Block[], cents: number): void {
    Object.assign(this.#record.runs.at(-1) ?? {}, { cents });
    this.#chunks = () =>
      render(
        masked([
          md`**${title}** is deliberating, at ${dollars(cents)} so far. \`/council cancel\` stops it.`,
          ...blocks,
        ]),
      );
    if (this.#closed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#write().catch(() => {});
    }, EDIT_GAP_MS);
  }

  /** Keeps a verdict that is posted nowhere else, if it fits. */
  keep(record: VerdictRecord, chunks: string[]): boolean {
    const quiet = [...this.#record.quiet.filter(({ kind }) => kind !== record.kind), record];
    return this.#take({ quiet }, sum(chunks.map((chunk) => chunk.length + 2)));
  }

  copyFindings({ at, findings }: VerdictRecord): void {
    if (findings) this.#take({ standing: { at, findings } }, 0);
  }

  #take(more: Partial<StatusRecord>, textLength: number): boolean {
    const record = { ...this.#record, ...more };
    const fits = seal(this.#writer.thread, this.#id, record).length + textLength <= MAX_BODY - HEADROOM;
    if (fits) this.#record = record;
    return fits;
  }

  /** One line, with `below` under it. `cents` ends the run that `begin` began. */
  end(latest: Inline, cents?: number, below: string[] = []): Promise<void> {
    const { runs, earlierCents } = this.#record;
    if (cents !== undefined) Object.assign(runs.at(-1) ?? {}, { cents, ended: true });
    const spent = earlierCents + sum(runs.map((run) => run.cents));
    this.#chunks = () => [...render([md`**Council:** ${latest} · ${dollars(spent)} spent here so far`]), ...below];
    this.stop();
    return this.#write();
  }

  stop(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  /** Writes go one after another, and each takes the text as it is by then. */
  #write(): Promise<void> {
    const written = this.#writing.then(async () => {
      let body = marker(this.#id, 1, 1, seal(this.#writer.thread, this.#id, this.#record));
      for (const chunk of this.#chunks()) if (body.length + chunk.length < MAX_BODY) body += `\n\n${chunk}`;
      this.#comment ??= await this.#writer.comment(body);
      if (this.#comment.body === body) return;
      await this.#writer.edit(this.#comment, body).catch(async (error) => {
        if (statusOf(error) !== 404) throw error;
        await this.#writer.refresh(); // Somebody deleted it.
        this.#comment = await this.#writer.comment(body);
      });
      this.#comment = { ...this.#comment, body };
    });
    this.#writing = written.catch(() => {});
    return written;
  }

  get url(): string | undefined {
    return this.#comment?.url;
  }
}
