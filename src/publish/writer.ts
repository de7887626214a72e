import { setTimeout as sleep } from "node:timers/promises";
import { type GitHub, writeOnce } from "../github/client.ts";
import type { Conversation, Note } from "../github/conversation.ts";
import { markerOf } from "../state/records.ts";
import type { Pages } from "./pages.ts";

export type Posted = Pick<Note, "kind" | "id" | "url" | "body">;

/** Writes on one thread. Every write is known by the marker that it starts with, and so is made once. */
export class Writer {
  readonly github: GitHub;
  thread: Conversation;
  #read: (number: number) => Promise<Conversation>;
  #lastBulkWrite = 0;

  constructor(github: GitHub, thread: Conversation, read: (number: number) => Promise<Conversation>) {
    this.github = github;
    this.thread = thread;
    this.#read = read;
  }

  async at(number: number): Promise<Writer> {
    return new Writer(this.github, await this.#read(number), this.#read);
  }

  async refresh(): Promise<void> {
    this.thread = await this.#read(this.thread.number);
  }

  /** What we have already posted under this body's marker. */
  posted(body: string): Note | undefined {
    const { id, page } = markerOf(body) ?? {};
    return this.thread.notes.findLast(
      (note) => note.ours && markerOf(note.body)?.id === id && markerOf(note.body)?.page === page,
    );
  }

  async once(body: string, write: () => Promise<Posted>): Promise<Posted> {
    return this.posted(body) ?? writeOnce(this.github, write, () => this.refresh().then(() => this.posted(body)));
  }

  /** A comment on the thread, or a reply under the review comment `under`. */
  comment(body: string, under?: number): Promise<Posted> {
    const { octokit, owner, repo } = this.github;
    const { number } = this.thread;
    return this.once(body, async () => {
      const { data } = under
        ? await octokit.rest.pulls.createReplyForReviewComment({
            owner,
            repo,
            pull_number: number,
            comment_id: under,
            body,
          })
        : await octokit.rest.issues.createComment({ owner, repo, issue_number: number, body });
      return { kind: under ? "reply" : "comment", id: Number(data.id), url: data.html_url, body };
    });
  }

  async edit({ kind, id }: Posted, body: string): Promise<void> {
    const { octokit, owner, repo } = this.github;
    if (kind === "review")
      await octokit.rest.pulls.updateReview({ owner, repo, pull_number: this.thread.number, review_id: id, body });
    else await octokit.rest.issues.updateComment({ owner, repo, comment_id: id, body });
  }

  /** Brings a posted opening to its final text, and posts the pages after it. */
  async complete(first: Posted, { pages: [whole = "", ...more] }: Pages, under?: number): Promise<void> {
    if (first.kind !== "reply" && first.body.trim() !== whole.trim()) await this.edit(first, whole);
    for (const page of more) await this.comment(page, under);
  }

  /** Awaited before each write of a bulk. */
  async spaced(): Promise<void> {
    await sleep(Math.max(0, this.#lastBulkWrite + this.github.timing.bulkGapMs - Date.now()));
    this.#lastBulkWrite = Date.now();
  }
}
