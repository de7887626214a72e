import { Git } from "./git.ts";
import { Issue } from "./issue.ts";
import { Pull } from "./pull.ts";

export class Repository {
  permissions = { alice: "write", bob: "write" };
  /** By sha: check runs as `{name, conclusion, title}`, and commit statuses as `{context, state, description}`. */
  checks = {};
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
