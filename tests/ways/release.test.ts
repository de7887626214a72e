import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { HOME } from "../../src/common/home.ts";
import { makeCheckout } from "../support/checkout.ts";
import { ROOT, runAction, runProgram } from "../support/processes.ts";
import { answersOn, useWorlds } from "../support/world.ts";

const start = useWorlds();

test("a release tags the bundle and its own name, keeps both off the branch, and a bare clone of the tag runs the Action", async () => {
  const { stdout } = await runProgram("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const paths = stdout.split("\0").filter((path) => path && existsSync(join(ROOT, path)));
  const project = makeCheckout(Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, path))])));
  const user = makeCheckout({});
  onTestFinished(() => [project, user].forEach(({ remove }) => void remove()));
  symlinkSync(join(ROOT, "node_modules"), join(project.cwd, "node_modules"));
  project.write({ ".git/info/exclude": "node_modules\n" });
  const release = () => runProgram("npm", ["run", "release"], { cwd: project.cwd });

  expect(await release()).toMatchObject({ code: 1, stderr: expect.stringContaining("Set GITHUB_REPOSITORY") });
  project.git("remote", "add", "origin", "git@github.com:acme/our-council.git");
  expect(await release()).toMatchObject({ code: 0 });
  expect(project.git("status", "--porcelain")).toBe("");
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const major = `v${version.split(".")[0]}`;
  expect(project.git("tag", "--points-at", major)).toBe(`${major}\nv${version}\n`);
  const changed = (kind) =>
    project.git("diff", "--name-only", `--diff-filter=${kind}`, "main", major).trim().split("\n");
  expect(changed("A")).toContain(parse(readFileSync(join(ROOT, "action.yml"), "utf8")).runs.main);
  expect(changed("A").filter((path) => !path.startsWith("dist/action/"))).toEqual([]);
  expect(changed("M")).toEqual(project.git("grep", "-lF", HOME).trim().split("\n"));
  expect(project.git("show", `${major}:docs/cli.md`)).toContain("github:acme/our-council#v0");
  expect(() => project.git("grep", "-lF", HOME, major)).toThrow();
  expect(await release()).toMatchObject({ code: 1, stderr: expect.stringContaining("Raise the version") });

  user.git("clone", "--branch", major, project.cwd, "action");
  const world = await start();
  const pull = world.pull();
  const run = (command) => runAction(world, pull.comment(command), { root: join(user.cwd, "action") });
  expect([(await run("/council")).code, pull.reviews.length]).toEqual([0, 1]);
  await run("/council help");
  expect(answersOn(pull).at(-1)).toContain("https://github.com/acme/our-council/");
});
