import { digest } from "../common/digest.ts";
import { sum } from "../common/lists.ts";
import { masked } from "../common/secrets.ts";
import { dollars } from "../common/text.ts";
import { statusOf } from "../github/client.ts";
import { type Block, type Inline, md } from "../report/blocks.ts";
import { render } from "../report/markdown.ts";
import type { History } from "../state/history.ts";
import { encodeRecord, marker } from "../state/records.ts";
import type { StatusRecord } from "../state/schema.ts";
import { MAX_BODY } from "./pages.ts";
import type { Posted, Writer } from "./writer.ts";

const EDIT_GAP_MS = 3000;
/** What stays free, for the record to grow and for the next run's progress. */
const HEADROOM = 15_000;

/** A conversation's one status comment. It is edited, because edits send no mail. */
export class StatusComment {
  #writer: Writer;
  #id: string;
  #posted: Posted | undefined;
  #latest: { record: StatusRecord; render(): string[] } | undefined;
  #writing: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  /** `run` names a new comment, so that one which somebody has edited is left alone. */
  constructor(writer: Writer, { status }: History, run: string) {
    this.#writer = writer;
    this.#id = status?.id ?? `status-${digest(run)}`;
    this.#posted = status?.notes[0];
  }

  get url(): string | undefined {
    return this.#posted?.url;
  }

  fits(record: StatusRecord, chunks: string[] = []): boolean {
    const data = encodeRecord(this.#writer.conversation, this.#id, record);
    return data.length + sum(chunks.map((chunk) => chunk.length + 2)) <= MAX_BODY - HEADROOM;
  }

  begin(record: StatusRecord, title: string): Promise<void> {
    this.#latest = { record, render: () => render([md`**${title}** is convening. \`/council cancel\` stops it.`]) };
    return this.#write();
  }

  /** Shown within a few seconds. It never holds up the run. */
  showProgress(record: StatusRecord, title: string, blocks: Block[]): void {
    if (this.#stopped) return;
    const cost = dollars(record.runs.at(-1)?.cents ?? 0);
    const line = md`**${title}** is deliberating, at ${cost} so far. \`/council cancel\` stops it.`;
    this.#latest = { record, render: () => render(masked([line, ...blocks])) };
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#write().catch(() => {});
    }, EDIT_GAP_MS);
  }

  /** One line, with `below` under it. */
  end(record: StatusRecord, line: Inline, below: string[] = []): Promise<void> {
    const spent = dollars(record.earlierCents + sum(record.runs.map(({ cents }) => cents)));
    this.stop();
    this.#latest = {
      record,
      render: () => [...render([md`**Council:** ${line} · ${spent} spent here so far`]), ...below],
    };
    return this.#write();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  /** Writes go one after another, and each takes the text as it is by then. */
  #write(): Promise<void> {
    const written = this.#writing.then(() => this.#save());
    this.#writing = written.catch(() => {});
    return written;
  }

  async #save(): Promise<void> {
    if (!this.#latest) return;
    let body = marker(this.#id, 1, 1, encodeRecord(this.#writer.conversation, this.#id, this.#latest.record));
    for (const chunk of this.#latest.render()) {
      if (body.length + chunk.length < MAX_BODY) body += `\n\n${chunk}`;
    }
    this.#posted ??= await this.#writer.comment(body);
    if (this.#posted.body === body) return;
    try {
      await this.#writer.edit(this.#posted, body);
      this.#posted = { ...this.#posted, body };
    } catch (error) {
      if (statusOf(error) !== 404) throw error;
      await this.#writer.refresh(); // Somebody deleted it.
      this.#posted = await this.#writer.comment(body);
    }
  }
}
