import { setTimeout as sleep } from "node:timers/promises";
import { type GitHub, writeOnce } from "../github/client.ts";
import { type Conversation, readConversation } from "../github/conversation.ts";
import type { Note } from "../github/notes.ts";
import { markerOf } from "../state/records.ts";
import type { Pages } from "./pages.ts";

export type Posted = Pick<Note, "kind" | "id" | "url" | "body">;

/** Writes in one conversation. Every write is known by the marker that it starts with, and so is made once. */
export class Writer {
  readonly github: GitHub;
  /** As it was when the writer was made. What has been posted since is the writer's own affair. */
  readonly conversation: Conversation;
  #notes: Note[];
  #drafts: Note[];
  #lastBulkWrite = 0;

  constructor(github: GitHub, conversation: Conversation) {
    this.github = github;
    this.conversation = conversation;
    this.#notes = conversation.notes;
    this.#drafts = conversation.drafts;
  }

  /** Looks again at what is there, after a write whose outcome is in doubt. */
  async refresh(): Promise<void> {
    const { notes, drafts } = await readConversation(this.github, this.conversation.number);
    this.#notes = notes;
    this.#drafts = drafts;
  }

  /** What we have already posted under this body's marker. */
  findPosted(body: string): Note | undefined {
    const wanted = markerOf(body);
    return this.#notes.findLast((note) => {
      const found = note.ours ? markerOf(note.body) : undefined;
      return found !== undefined && found.id === wanted?.id && found.page === wanted.page;
    });
  }

  /** Our pending reviews, each given out once. Other workflows share our login, so only marked ones are ours. */
  takeDrafts(): Note[] {
    const drafts = this.#drafts.filter(({ ours, body }) => ours && markerOf(body));
    this.#drafts = [];
    return drafts;
  }

  async postOnce(body: string, write: () => Promise<Posted>): Promise<Posted> {
    const lookAgain = async (): Promise<Posted | undefined> => {
      await this.refresh();
      return this.findPosted(body);
    };
    return this.findPosted(body) ?? writeOnce(this.github, write, lookAgain);
  }

  /** A comment in the conversation, or a reply under the review comment `under`. */
  comment(body: string, under?: number): Promise<Posted> {
    const { octokit, owner, repo } = this.github;
    const { pulls, issues } = octokit.rest;
    const { number } = this.conversation;
    return this.postOnce(body, async () => {
      const { data } = under
        ? await pulls.createReplyForReviewComment({ owner, repo, pull_number: number, comment_id: under, body })
        : await issues.createComment({ owner, repo, issue_number: number, body });
      return { kind: under ? "reply" : "comment", id: Number(data.id), url: data.html_url, body };
    });
  }

  async edit({ kind, id }: Posted, body: string): Promise<void> {
    const { octokit, owner, repo } = this.github;
    const { pulls, issues } = octokit.rest;
    const { number } = this.conversation;
    if (kind === "review") await pulls.updateReview({ owner, repo, pull_number: number, review_id: id, body });
    else await issues.updateComment({ owner, repo, comment_id: id, body });
  }

  /** Brings a posted opening to its final text, and posts the pages after it. */
  async complete(first: Posted, { pages: [whole = "", ...more] }: Pages, under?: number): Promise<void> {
    // A verdict that 0.1.0 began is left as it is: its record is spread over its own pages.
    if (markerOf(first.body)?.format !== markerOf(whole)?.format) return;
    if (first.kind !== "reply" && first.body.trim() !== whole.trim()) await this.edit(first, whole);
    for (const page of more) await this.comment(page, under);
  }

  /** Awaited before each write of a bulk. */
  async waitForGap(): Promise<void> {
    await sleep(Math.max(0, this.#lastBulkWrite + this.github.timing.bulkGapMs - Date.now()));
    this.#lastBulkWrite = Date.now();
  }
}
