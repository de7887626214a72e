import { Git } from "./git.ts";
import { Issue } from "./issue.ts";
import { Pull } from "./pull.ts";
import { mergeGroupWebhook } from "./webhooks.ts";

export class Repository {
  permissions = { alice: "write", bob: "write" };
  /** By sha: check runs as `{name, conclusion, title}`, and commit statuses as `{context, state, description}`. */
  checks = {};
  /** Whether the workflow's and the App's tokens have `statuses: write`. */
  grantsStatuses = true;
  hasIssues = true;
  /** A label is made when it is first used, and outlives its use. */
  labels = new Set();
  /** By base branch: entries as `{pull, sha}`, the next to merge first. */
  mergeQueues = new Map();
  tarballStatus?: number;
  /** Issues and pull requests share one run of numbers. */
  issues = new Map();

  constructor(world, fullName: string, dir: string, { installation = 1, isPrivate = false } = {}) {
    const [owner, name] = fullName.split("/");
    Object.assign(this, { world, fullName, owner, name, dir, installation, isPrivate, git: new Git(dir) });
    this.url = `https://github.com/${fullName}`;
    world.add("Repository", this, { repo: this });
    world.repos.set(fullName.toLowerCase(), this);
  }

  head(branch = "main") {
    return this.git.resolve(branch);
  }

  /** Commits on top of `from`, else the branch's tip, else `main`. */
  commit(branch: string, files, { message = `Update ${branch}`, from = undefined, author = undefined } = {}) {
    const parent = from ? this.head(from) : (this.head(branch) ?? this.head());
    if (from && !parent) throw new Error(`${this.fullName} has no commit ${from}`);
    const ref = branch.startsWith("refs/") ? branch : `refs/heads/${branch}`;
    return this.git.commit(ref, files, { message, author, parents: parent ? [parent] : [] });
  }

  issue(options = {}) {
    return new Issue(this, options);
  }

  pull(options = {}) {
    return new Pull(this, options);
  }

  /** Oldest first. */
  statuses(sha: string) {
    return (this.checks[sha] ?? []).filter((check) => check.context).map(({ createdAt: _, ...status }) => status);
  }

  /** Makes `pulls` their base's merge queue, each merged onto the one before. Gives the last one's webhook. */
  mergeGroup(pulls, by = "alice") {
    const { base, baseTip } = pulls[0];
    const entries = [];
    for (const pull of pulls) {
      const parent = entries.at(-1)?.sha ?? baseTip;
      const tree = this.git.mergedTree(parent, pull.head);
      if (!tree) throw new Error(`${pull.branch} conflicts with the queue`);
      const ref = `refs/heads/gh-readonly-queue/${base}/pr-${pull.number}-${parent}`;
      const message = `Merge pull request #${pull.number} from ${this.owner}/${pull.branch}`;
      const sha = this.git.commit(ref, {}, { message, parents: [parent, pull.head], tree });
      entries.push({ pull, sha, ref, parent });
    }
    this.mergeQueues.set(base, entries);
    return mergeGroupWebhook(entries.at(-1), by);
  }

  permissionOf(login: string) {
    return Object.hasOwn(this.permissions, login) ? this.permissions[login] : "read";
  }

  canPush(login: string) {
    return ["admin", "write"].includes(this.permissionOf(login));
  }

  associationOf(login: string) {
    return this.canPush(login) ? "COLLABORATOR" : "NONE";
  }
}
