import { followLine, hunkAt } from "./diff.ts";
import { newPost } from "./issue.ts";
import { unprocessable } from "./refusal.ts";
import { timestamp } from "./world.ts";

const STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" };

export const isSeenBy = (login: string | undefined, review) => review.state !== "PENDING" || review.author === login;

function withDefaults({ path, line, side, startLine, startSide, subjectType }) {
  side ??= "RIGHT";
  return {
    path,
    line: line ?? null,
    side,
    startLine: startLine ?? null,
    startSide: startSide ?? side,
    subjectType: subjectType ?? "LINE",
  };
}

/** The reviews and threads of one pull request, under the rules that REST and GraphQL share. */
export class Reviews {
  all = [];
  #threads = [];
  #pull;

  constructor(pull) {
    this.#pull = pull;
  }

  threadsSeenBy(login: string | undefined) {
    return this.#threads.filter((thread) => isSeenBy(login, thread.review));
  }

  commentsOf(review) {
    return this.#threads.flatMap((thread) => thread.posts.filter((post) => post.review === review));
  }

  pendingOf(login: string) {
    return this.all.find((review) => review.state === "PENDING" && review.author === login);
  }

  #add(author: string, body: string, fields) {
    const review = this.#pull.register("PullRequestReview", { ...newPost(author, body), ...fields });
    review.url = `${this.#pull.url}#pullrequestreview-${review.id}`;
    this.all.push(review);
    return review;
  }

  #checkNonePending(login: string) {
    if (this.pendingOf(login)) throw unprocessable("User can only have one pending review per pull request");
  }

  /** Opens a draft. One bad anchor among `threads` fails it all, and is not named. */
  start(author: string, { body, commit, threads }) {
    commit ??= this.#pull.head;
    threads ??= [];
    this.#checkNonePending(author);
    if (!this.#pull.commits.some(({ sha }) => sha === commit)) {
      throw unprocessable("The commitOID is not part of the pull request");
    }
    if (threads.some((anchor) => hunkAt(this.#pull.diff(commit).files, withDefaults(anchor)) === undefined)) {
      throw unprocessable("Line could not be resolved");
    }
    const review = this.#add(author, body ?? "", { state: "PENDING", commit, submittedAt: null });
    for (const thread of threads) this.addThread(review, thread, thread.body);
    return review;
  }

  /** Every review comment belongs to a review, so a lone one gets an empty review of its own. */
  wrapper(author: string) {
    this.#checkNonePending(author);
    return this.#add(author, "", {
      state: "COMMENTED",
      commit: this.#pull.head,
      submittedAt: timestamp(),
      wrapper: true,
    });
  }

  /** Gives undefined for a bad anchor. */
  addThread(review, given, body: string) {
    const anchor = withDefaults(given);
    const diffHunk = hunkAt(this.#pull.diff(review.commit).files, anchor);
    if (diffHunk === undefined) return undefined;
    const thread = this.#pull.register("PullRequestReviewThread", {
      ...anchor,
      diffHunk,
      review,
      resolvedBy: null,
      posts: [],
      get comments() {
        return this.posts.filter((post) => post.review.state !== "PENDING");
      },
    });
    this.#threads.push(thread);
    this.addComment(review, thread, body);
    return thread;
  }

  addComment(review, thread, body: string) {
    const comment = this.#pull.register(
      "PullRequestReviewComment",
      { ...newPost(review.author, body), review },
      { thread },
    );
    comment.url = `${this.#pull.url}#discussion_r${comment.id}`;
    thread.posts.push(comment);
    return comment;
  }

  submit(review, event: string, body?: string) {
    body ??= review.body;
    if (!STATES[event]) throw unprocessable(`A pending review cannot be submitted as ${event}`);
    if (event !== "APPROVE" && !body.trim() && !this.commentsOf(review).length) {
      throw unprocessable("A review needs a body or a comment");
    }
    return Object.assign(review, { body, state: STATES[event], submittedAt: timestamp() });
  }

  discard(review) {
    const started = this.#threads.filter((thread) => thread.review === review);
    for (const item of [review, ...started, ...this.commentsOf(review)]) this.#pull.repo.world.remove(item);
    this.all = this.all.filter((it) => it !== review);
    this.#threads = this.#threads.filter((thread) => !started.includes(thread));
    for (const thread of this.#threads) thread.posts = thread.posts.filter((post) => post.review !== review);
  }

  /** Where a thread sits at the head. It is outdated once a later commit has changed an end of its range. */
  position({ path, line, startLine, side, review }) {
    const { head, repo } = this.#pull;
    if (!line || side === "LEFT" || review.commit === head) return { line, startLine, outdated: false };
    const follow = (number) => number && followLine(repo.git.diff(review.commit, head).files, path, number);
    const outdated = !follow(line) || Boolean(startLine && !follow(startLine));
    return outdated
      ? { line: null, startLine: null, outdated }
      : { line: follow(line), startLine: follow(startLine), outdated };
  }
}
