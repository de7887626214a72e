import { Issue } from "./issue.ts";
import { Reviews } from "./reviews.ts";
import { reviewCommentWebhook, reviewWebhook, subjectWebhook } from "./webhooks.ts";
import { timestamp } from "./world.ts";

const CLOSING_KEYWORD =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:https:\/\/github\.com\/)?([\w.-]+\/[\w.-]+)?(?:#|\/issues\/)(\d+)/gi;

export class Pull extends Issue {
  reviewing = new Reviews(this);

  constructor(repo, { files, branch, base = "main", from, draft = false, fork = false, title = "A change", ...rest }) {
    super(repo, { title, ...rest });
    Object.assign(this, { base, draft, fork, branch: branch ?? `change-${this.number}` });
    // A fork's branch is not a branch of the base repository.
    this.ref = fork ? `refs/pull/${this.number}/head` : `refs/heads/${this.branch}`;
    if (files || !this.head) {
      repo.commit(this.ref, files ?? {}, { message: title, from: from ?? this.head ?? base, author: this.author });
    }
    // GitHub notes the base's tip when the branch is pushed; it does not follow the base.
    this.baseSha = this.baseTip;
  }

  get isPull() {
    return true;
  }

  get head() {
    return this.repo.head(this.ref);
  }

  get baseTip() {
    return this.repo.head(this.base);
  }

  /** Oldest first. */
  get commits() {
    return this.repo.git.log(`${this.baseTip}..${this.head}`).toReversed();
  }

  /** Drafts included, but not the empty reviews that GitHub wraps around lone comments. */
  get reviews() {
    return this.reviewing.all.filter((review) => !review.wrapper);
  }

  get threads() {
    return this.reviewing.threadsSeenBy(undefined);
  }

  get closingIssues() {
    if (this.base !== "main") return [];
    const named = [...(this.body ?? "").matchAll(CLOSING_KEYWORD)].map(([, repo = this.repo.fullName, number]) =>
      this.repo.world.repo(repo)?.issues.get(Number(number)),
    );
    return [...new Set(named)].filter((issue) => issue && !issue.isPull);
  }

  diff(head = this.head) {
    return this.repo.git.diff(this.repo.git.mergeBase(this.baseTip, head), head);
  }

  total(count: "additions" | "deletions") {
    return this.diff().files.reduce((sum, file) => sum + file[count], 0);
  }

  #pushed(before: string, by: string) {
    Object.assign(this, { baseSha: this.baseTip, updatedAt: timestamp() });
    return subjectWebhook(this, "synchronize", by, { before, after: this.head });
  }

  #synchronize(by: string, files, commit) {
    const before = this.head;
    this.repo.git.commit(this.ref, files, { author: by, ...commit });
    return this.#pushed(before, by);
  }

  #treeWithBase() {
    const tree = this.repo.git.mergedTree(this.head, this.baseTip);
    if (!tree) throw new Error(`${this.branch} conflicts with ${this.base}`);
    return tree;
  }

  push(files, by = this.author) {
    return this.#synchronize(by, files, { message: "Address feedback", parents: [this.head] });
  }

  forcePush(files, by = this.author) {
    return this.#synchronize(by, files, { message: `Rework ${this.head.slice(0, 7)}`, parents: [this.baseTip] });
  }

  /** Merges the base branch in, as the "Update branch" button does. */
  mergeBase(by = this.author) {
    const parents = [this.head, this.baseTip];
    const tree = this.#treeWithBase();
    return this.#synchronize(by, {}, { message: `Merge branch '${this.base}' into ${this.branch}`, parents, tree });
  }

  /** Force-pushes a commit that already exists. */
  resetTo(sha: string, by = this.author) {
    const before = this.head;
    if (!this.repo.head(sha)) throw new Error(`${this.repo.fullName} has no commit ${sha}`);
    this.repo.git.refs.set(this.ref, this.repo.head(sha));
    return this.#pushed(before, by);
  }

  /** Force-pushes the same change as one new commit on the base's tip. */
  rebase(by = this.author) {
    const message = `${this.title}\n\nRebased from ${this.head}`;
    return this.#synchronize(by, {}, { message, parents: [this.baseTip], tree: this.#treeWithBase() });
  }

  changeBase(branch: string, by = this.author) {
    if (!this.repo.head(branch)) throw new Error(`${this.repo.fullName} has no branch ${branch}`);
    const changes = { base: { ref: { from: this.base }, sha: { from: this.baseSha } } };
    Object.assign(this, { base: branch, baseSha: this.repo.head(branch), updatedAt: timestamp() });
    return subjectWebhook(this, "edited", by, { changes });
  }

  ready(by = this.author) {
    this.draft = false;
    return subjectWebhook(this, "ready_for_review", by);
  }

  review(body: string, by = "alice", event = "COMMENT") {
    return reviewWebhook(this, this.reviewing.submit(this.reviewing.start(by, { body }), event));
  }

  requestChanges(by = "bob", body = "Please take another look.") {
    return this.review(body, by, "REQUEST_CHANGES");
  }

  startThread({ body = "What about this?", by = "alice", ...anchor }) {
    const thread = this.reviewing.addThread(this.reviewing.wrapper(by), anchor, body);
    if (!thread) throw new Error(`${anchor.path}:${anchor.line} is not in the diff`);
    return reviewCommentWebhook(this, thread, thread.posts[0]);
  }

  reply(thread, body: string, by: string | null = "alice") {
    return reviewCommentWebhook(this, thread, this.reviewing.addComment(this.reviewing.wrapper(by), thread, body));
  }

  resolve(thread, by = "alice") {
    thread.resolvedBy = by;
  }
}
