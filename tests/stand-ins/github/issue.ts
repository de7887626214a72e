import { commentWebhook, subjectWebhook } from "./webhooks.ts";
import { timestamp } from "./world.ts";

export const REACTIONS = {
  "+1": "THUMBS_UP",
  "-1": "THUMBS_DOWN",
  laugh: "LAUGH",
  confused: "CONFUSED",
  heart: "HEART",
  hooray: "HOORAY",
  rocket: "ROCKET",
  eyes: "EYES",
};

/** What comments and reviews have in common. */
export const newPost = (author: string | null, body: string) => ({
  author,
  body,
  editor: null,
  editedAt: null,
  createdAt: timestamp(),
  reactions: [],
  minimized: false,
});

/** An issue, or the conversation of a pull request. What a person does here returns the webhook it causes. */
export class Issue {
  state = "open";
  locked = false;
  labels = [];
  labelEvents = [];
  comments = [];
  createdAt = timestamp();
  updatedAt = timestamp();

  constructor(repo, { title = "An issue", body = "", author = "alice", labels = [] }) {
    Object.assign(this, { repo, title, body, author, number: repo.issues.size + 1 });
    this.url = `${repo.url}/${this.isPull ? "pull" : "issues"}/${this.number}`;
    this.register(this.isPull ? "PullRequest" : "Issue", this);
    repo.issues.set(this.number, this);
    for (const name of labels) this.addLabel(name, author);
  }

  get isPull() {
    return false;
  }

  get isOpen() {
    return this.state.toLowerCase() === "open";
  }

  register(type: string, item, parents = {}) {
    this.updatedAt = timestamp();
    return this.repo.world.add(type, item, { repo: this.repo, issue: this, ...parents });
  }

  addComment(author: string | null, body: string) {
    const comment = this.register("IssueComment", newPost(author, body));
    comment.url = `${this.url}#issuecomment-${comment.id}`;
    this.comments.push(comment);
    return comment;
  }

  addLabel(name: string, actor: string) {
    if (this.labels.includes(name)) return;
    this.labels.push(name);
    this.repo.labels.add(name);
    this.labelEvents.push(this.register("LabeledEvent", { name, actor, createdAt: timestamp() }));
  }

  rewrite(post, body: string, editor: string) {
    return Object.assign(post, { body, editor, editedAt: timestamp() });
  }

  opened() {
    return subjectWebhook(this, "opened", this.author);
  }

  comment(body: string, by: string | null = "alice") {
    return commentWebhook(this, "created", by, this.addComment(by, body));
  }

  edit(post, body: string, by = "alice") {
    const changes = { body: { from: post.body } };
    this.rewrite(post, body, by);
    return this.comments.includes(post) ? commentWebhook(this, "edited", by, post, { changes }) : undefined;
  }

  deleteComment(comment) {
    this.comments = this.comments.filter((it) => it !== comment);
    this.repo.world.remove(comment);
  }

  react(post, content: string, by = "alice") {
    if (!(content in REACTIONS)) throw new Error(`A reaction is one of ${Object.keys(REACTIONS).join(" ")}`);
    if (!post.reactions.some((it) => it.content === content && it.user === by))
      post.reactions.push({ content, user: by });
  }

  label(name: string, by = "alice") {
    this.addLabel(name, by);
    return subjectWebhook(this, "labeled", by, { label: { name } });
  }

  unlabel(name: string, by = "alice") {
    this.labels = this.labels.filter((label) => label !== name);
    return subjectWebhook(this, "unlabeled", by, { label: { name } });
  }

  close(by = "alice") {
    this.state = "closed";
    return subjectWebhook(this, "closed", by);
  }

  reopen(by = "alice") {
    this.state = "open";
    return subjectWebhook(this, "reopened", by);
  }
}
