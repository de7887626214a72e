import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { mayHoldKeys } from "../../src/git/key-files.ts";
import { filesIn } from "../../src/git/saved-diff.ts";
import { useChanges } from "../support/changes.ts";
import { numberedLines } from "../support/shop.ts";

const { inCheckout } = useChanges();

test("a checkout with no base says so, and does not review the uncommitted part alone", async () => {
  const { git, write, read } = inCheckout({}, { "a.js": "committed();\n" });
  git("branch", "--move", "main", "production");
  write({ "b.js": "uncommitted();\n" });
  await expect(read()).rejects.toThrow("Found no base");
  expect((await read({}, { question: true })).packet.isChange).toBe(false);
  expect((await read({}, { base: "production" })).shown).toMatch(/\+ committed[\s\S]*\+ uncommitted/);
});

test.each(["develop", "trunk"])("%s is its own base only when there is no other branch", async (name) => {
  const { git, write, read } = inCheckout({}, { "a.js": "committed();\n" });
  git("branch", "--move", "main", "production");
  git("branch", "--move", name);
  write({ "b.js": "uncommitted();\n" });
  await expect(read({}, { committed: true })).rejects.toThrow("Found no base");
  git("switch", "--detach");
  await expect(read()).rejects.toThrow("Found no base");
  git("switch", "--create", "next");
  expect((await read()).shown.match(/\w*committed\(/g)).toEqual(["uncommitted("]);
  git("switch", name);
  git("branch", "--delete", "production", "next");
  expect((await read()).shown.match(/\w*committed\(/g)).toEqual(["uncommitted("]);
});

test("main is compared with the branch that it tracks, whatever the remote is called", async () => {
  const { git, read } = inCheckout({}, { "a.js": "committed();\n" });
  git("remote", "add", "work", ".");
  git("update-ref", "refs/remotes/work/main", "main");
  git("switch", "--force-create", "main");
  git("branch", "--set-upstream-to", "work/main");
  expect((await read()).shown).toContain("+ committed");
});

test("`committed` leaves out uncommitted work, from the tools too", async () => {
  const { write, read } = inCheckout({}, { "a.js": "work(1);\n" });
  write({ "a.js": "work(2);\n", "b.js": "work(3);\n" });
  const { shown, use } = await read({}, { committed: true });
  expect(shown.match(/work\(\d\)/g)).toEqual(["work(1)"]);
  expect(await use("search", { pattern: "work" })).toBe("a.js:1: work(1);");
  expect(await use("list_files", {})).toBe("README.md\na.js\n");
  await expect(use("read_file", { path: "b.js", from_line: 1 })).rejects.toThrow("no such file");
});

test("untracked key files are sent nowhere, and count as unread", async () => {
  const { write, read } = inCheckout({}, {});
  write({ ".env-prod": "HIDDEN\n", "ops/kubeconfig": "HIDDEN\n" });
  const { change, unread, use } = await read();
  expect(unread).toEqual({ ".env-prod": "may hold secrets", "ops/kubeconfig": "may hold secrets" });
  expect([JSON.stringify(change).includes("HIDDEN"), await use("search", { pattern: "HIDDEN" })]).toEqual([
    false,
    "No matches.",
  ]);
});

test("a submodule's bump is unread, in a saved diff too", async () => {
  const { git, read } = inCheckout({}, {});
  const point = (digit) => {
    git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
    git("commit", "--no-gpg-sign", "--message", "Point");
  };
  point("a");
  point("b");
  const saved = ["short", "log"].map((form) => ({ diff: git("diff", `--submodule=${form}`, "HEAD^", "HEAD") }));
  for (const wanted of [{ base: "HEAD^", committed: true }, ...saved])
    expect(Object.keys((await read({}, wanted)).unread)).toEqual(["lib"]);
});

test("key files are known by their names, and code about keys is not one", () => {
  const keys = `.env .env.local .env_backup .envrc prod.env prod.env.bak .dev.vars kubeconfig.yaml kubeconfig-prod eks.kubeconfig .kube/config
    .aws/config .docker/config.json .git-credentials .npmrc id_ed25519 id_rsa_work deploy_rsa client_secret_12.json service-account.json
    shop-firebase-adminsdk-x.json secrets.prod.yaml AuthKey.p8 server.KEY prod.auto.tfvars terraform.tfstate.backup office.ovpn`;
  const code =
    "env.ts src/environment.py credentials.ts secrets.go kubeconfig.go id_rsa.pub keyboard.js token.ts config.json vite-env.d.ts";
  expect(keys.split(/\s+/).filter((path) => !mayHoldKeys(path))).toEqual([]);
  expect(code.split(" ").filter(mayHoldKeys)).toEqual([]);
});

test("the user's git settings change neither the diff nor a search", async () => {
  const { git, read } = inCheckout({ "a.js": "one();\n\ntwo();\n" }, { "a.js": "one();\n\nthree();\n" });
  const look = async () => {
    const { shown, use } = await read();
    return [shown, await use("search", { pattern: "t\\w+\\(" }), await use("search", { pattern: "two", at: "base" })];
  };
  const plain = await look();
  for (const setting of [
    "color.ui",
    "diff.noprefix",
    "diff.suppressBlankEmpty",
    "grep.lineNumber",
    "grep.column",
    "grep.extendedRegexp",
    "submodule.recurse",
  ])
    git("config", setting, setting === "color.ui" ? "always" : "true");
  expect(await look()).toEqual(plain);
  expect(plain.slice(1)).toEqual(["a.js:3: three();", "a.js:3: two();"]);
});

test("a series of patches is read as its net change, or refused by name when two change one file", async () => {
  const { git, commit, read } = inCheckout({ "a.js": "a();\n" }, { "a.js": "b();\n" });
  commit({ "b.js": "c();\n", "tool.bin": Buffer.from([0, 1, 2]) });
  const series = () => ({ diff: git("format-patch", "--stdout", "main") });
  const { shown, unread } = await read({}, series());
  expect([shown, unread]).toEqual([(await read()).shown, { "tool.bin": "no diff is available" }]);
  commit({ "a.js": "d();\n" });
  await expect(read({}, series())).rejects.toThrow("a series of patches, and more than one of them changes a.js");
});

test("`git show` of a merge is refused by name", () => {
  const { git, commit } = inCheckout({ "a.js": "a();\n" }, { "a.js": "b();\n" });
  git("switch", "main");
  commit({ "a.js": "c();\n" });
  expect(() => git("merge", "change")).toThrow();
  commit({ "a.js": "d();\n" });
  expect(() => filesIn(git("show"))).toThrow("a merge's combined diff");
});

test("a saved diff keeps the code's own line ends and escapes, and reads alike applied or not", async () => {
  const after = {
    "a.js": `${numberedLines(20)}red("\u001b[31m");\r\n`,
    "b.js": numberedLines(18),
    "run.sh": { executable: "run\n" },
  };
  const { git, read } = inCheckout({ "a.js": numberedLines(20), "b.js": numberedLines(20), "run.sh": "run\n" }, after);
  const { shown } = await read();
  const diff = git("diff", "main");
  expect(shown).toMatch(/end in CRLF[\s\S]*red\("\\u\{1b\}\[31m"\)[\s\S]*now executable/);
  expect((await read({}, { diff })).shown).toBe(shown);
  git("switch", "main");
  const unapplied = await read({}, { diff });
  expect([unapplied.shown, await unapplied.use("search", { pattern: "red\\(|line20 " })]).toEqual([
    shown,
    'a.js:20: const line20 = 20;\na.js:21: red("\\u{1b}[31m");',
  ]);
});

test("what `diff -r` only names is unread", () => {
  const { cwd } = inCheckout(
    { "a/x.js": "1\n", "b/x.js": "2\n", "b/new.js": "3\n", "a/y.bin": "\0a", "b/y.bin": "\0b" },
    {},
  );
  const diff = execFileSync("sh", ["-c", "LC_ALL=C diff -ru a b || true"], { cwd, encoding: "utf8" });
  expect(filesIn(diff).map(({ path, opaque }) => [path, opaque !== undefined])).toEqual([
    ["x.js", false],
    ["b/new.js", true],
    ["y.bin", true],
  ]);
});
