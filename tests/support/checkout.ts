import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A git checkout on `main` with one commit of `files`. */
export function makeCheckout(files) {
  const cwd = mkdtempSync(join(tmpdir(), "council-checkout-"));
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
  /** A file is its content, null, or `{ symlink }` or `{ executable }` around its content. */
  function write(changes) {
    for (const [path, content] of Object.entries(changes)) {
      const file = join(cwd, path);
      mkdirSync(dirname(file), { recursive: true });
      rmSync(file, { force: content !== null });
      if (content?.symlink) symlinkSync(content.symlink, file);
      else if (content?.executable) writeFileSync(file, content.executable, { mode: 0o755 });
      else if (content !== null) writeFileSync(file, content);
    }
  }
  function commit(changes, message = "Change") {
    write(changes);
    git("add", "--all");
    git("commit", "--allow-empty", "--no-gpg-sign", "--message", message);
  }
  git("init", "--initial-branch=main");
  git("config", "gc.auto", "0");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  commit(files);
  return { cwd, git, write, commit, remove: () => rmSync(cwd, { recursive: true, force: true }) };
}
