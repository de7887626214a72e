import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A git checkout on `main` with one commit of `files`. */
export function makeCheckout(files) {
  const cwd = mkdtempSync(join(tmpdir(), "council-checkout-"));
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
  function write(changes) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      if (text === null) rmSync(join(cwd, path));
      else writeFileSync(join(cwd, path), text);
    }
  }
  function commit(changes, message = "Change") {
    write(changes);
    git("add", "--all");
    git("commit", "--allow-empty", "--no-gpg-sign", "--message", message);
  }
  git("init", "--initial-branch=main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  commit(files);
  return { cwd, git, write, commit, remove: () => rmSync(cwd, { recursive: true, force: true }) };
}
