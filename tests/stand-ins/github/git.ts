import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { posix } from "node:path";
import { getOrCreate } from "../../../src/common/get-or-create.ts";
import { groupBy } from "../../../src/common/lists.ts";
import { parseDiff } from "./diff.ts";

// The developer's own git settings must not change what the stand-in serves.
const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
};
const CACHED_RESULTS = 500;

const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
const quote = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

function fileCommand([path, content]) {
  if (content === null) return [`D ${quote(path)}\n`];
  if (content.submodule) return [`M 160000 ${content.submodule} ${quote(path)}\n`];
  const mode = content.symlink ? 120000 : content.executable ? 100755 : 100644;
  return [`M ${mode} inline ${quote(path)}\n`, ...data(content.symlink ?? content.executable ?? content)];
}

/** A bare repository. Reads take full shas, so their results never go stale and are cached. */
export class Git {
  dir: string;
  refs = new Map<string, string>();
  #commits = new Set<string>();
  #cache = new Map();
  #folders = new Map();
  #blobs = new Map<string, Buffer>();

  constructor(dir: string) {
    this.dir = dir;
    this.#run(["init", "--bare", "--quiet", "--template=", "--initial-branch=main"]);
  }

  #run(args: string[], input?: Buffer) {
    return execFileSync("git", ["--git-dir", this.dir, ...args], {
      env: ENV,
      input,
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    });
  }

  /** `answersNo` is for commands whose exit status 1 is an answer; they then give undefined. */
  #read(args: string[], parse, { answersNo = false } = {}) {
    const key = args.join("\0");
    if (this.#cache.has(key)) return this.#cache.get(key);
    if (this.#cache.size >= CACHED_RESULTS) this.#cache.delete(this.#cache.keys().next().value);
    try {
      this.#cache.set(key, parse(this.#run(args)));
    } catch (error) {
      if (!answersNo || error.status !== 1) throw error;
      this.#cache.set(key, undefined);
    }
    return this.#cache.get(key);
  }

  commit(ref: string, files, { message, parents, author = "alice", tree = undefined }) {
    const script = [
      `commit ${ref}\nmark :1\ncommitter ${author} <${author}@example.com> ${Math.floor(Date.now() / 1000)} +0000\n`,
      ...data(message),
      ...parents.map((sha, index) => `${index ? "merge" : "from"} ${sha}\n`),
      tree ? `M 040000 ${tree} ""\n` : "",
      ...Object.entries(files).flatMap(fileCommand),
      "\nget-mark :1\n",
    ];
    const input = Buffer.concat(script.map((part) => Buffer.from(part)));
    const sha = String(this.#run(["fast-import", "--quiet", "--force"], input)).trim();
    this.refs.set(ref, sha);
    this.#commits.add(sha);
    return sha;
  }

  /** The commit that a branch, ref or sha names, if any. */
  resolve(rev: string) {
    if (this.#commits.has(rev)) return rev;
    const ref = rev === "HEAD" ? "main" : rev;
    const named = this.refs.get(ref) ?? this.refs.get(`refs/${ref}`) ?? this.refs.get(`refs/heads/${ref}`);
    return named ?? (rev.length >= 7 ? [...this.#commits].find((sha) => sha.startsWith(rev)) : undefined);
  }

  /** Every file and folder of a commit or tree, by path. */
  entries(sha: string) {
    return this.#read(["ls-tree", "-r", "-t", "-l", "-z", sha], (output) => {
      const rows = String(output).matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g);
      const entries = [...rows].map(([, mode, type, sha, size, path]) => ({
        path,
        mode,
        type,
        sha,
        size: Number(size) || 0,
      }));
      return new Map(entries.map((entry) => [entry.path, entry]));
    });
  }

  /** The entry at a path; the empty path is the top folder. */
  entry(sha: string, path: string) {
    return path ? this.entries(sha).get(path) : { path, type: "tree", sha: this.log(sha)[0].tree };
  }

  children(sha: string, folder: string) {
    const byFolder = getOrCreate(this.#folders, sha, () =>
      groupBy(this.entries(sha).values(), ({ path }) => path.slice(0, Math.max(path.lastIndexOf("/"), 0))),
    );
    return (byFolder.get(folder) ?? []).map((entry) => ({ ...entry, name: posix.basename(entry.path) }));
  }

  blob(sha: string): Buffer {
    if (!this.#blobs.has(sha)) this.#blobs.set(sha, this.#run(["cat-file", "blob", sha]));
    return this.#blobs.get(sha);
  }

  /** Commits of a sha or a `base..head` range, newest first. */
  log(range: string, path?: string) {
    return this.#read(
      ["log", "-z", "--format=%H%n%T%n%P%n%an%n%at%n%B", range, "--", ...(path ? [path] : [])],
      (output) =>
        String(output)
          .split("\0")
          .filter(Boolean)
          .map((record) => {
            const [sha, tree, parents, author, seconds, ...message] = record.split("\n");
            return {
              sha,
              tree,
              parents: parents.match(/\w+/g) ?? [],
              author,
              at: seconds * 1000,
              message: message.join("\n"),
            };
          }),
    );
  }

  mergeBase(a: string, b: string) {
    return this.#read(["merge-base", a, b], (output) => String(output).trim(), { answersNo: true });
  }

  /** The tree that merging would give, or undefined on a conflict. */
  mergedTree(a: string, b: string) {
    return this.#read(["merge-tree", "--write-tree", a, b], (output) => String(output).trim(), { answersNo: true });
  }

  diff(from: string, to: string) {
    return this.#read(["diff-tree", "-r", "-M", "-z", "--raw", "--patch", from, to], (output) =>
      parseDiff(String(output)),
    );
  }

  tarball(sha: string, folder: string): Buffer {
    return this.#read(["archive", "--format=tar.gz", "-1", `--prefix=${folder}/`, sha], (output) => output);
  }
}
