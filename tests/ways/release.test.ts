import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { makeCheckout } from "../support/checkout.ts";
import { ROOT, runAction, runProgram } from "../support/processes.ts";
import { useWorlds } from "../support/world.ts";

const start = useWorlds();

test("a release tags the bundle, keeps it off the branch, and a bare clone of the tag runs the Action", async () => {
  const { stdout } = await runProgram("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const paths = stdout.split("\0").filter((path) => path && existsSync(join(ROOT, path)));
  const project = makeCheckout(Object.fromEntries(paths.map((path) => [path, readFileSync(join(ROOT, path))])));
  const user = makeCheckout({});
  onTestFinished(() => [project, user].forEach(({ remove }) => void remove()));
  symlinkSync(join(ROOT, "node_modules"), join(project.cwd, "node_modules"));
  project.write({ ".git/info/exclude": "node_modules\n" });
  const release = () => runProgram("npm", ["run", "release"], { cwd: project.cwd });

  expect(await release()).toMatchObject({ code: 0 });
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const major = `v${version.split(".")[0]}`;
  expect(project.git("tag", "--points-at", major)).toBe(`${major}\nv${version}\n`);
  expect(project.git("diff", "--name-only", "main", major).trim()).toBe(
    parse(readFileSync(join(ROOT, "action.yml"), "utf8")).runs.main,
  );
  expect(await release()).toMatchObject({ code: 1, stderr: expect.stringContaining("Raise the version") });

  user.git("clone", "--branch", major, project.cwd, "action");
  const world = await start();
  const pull = world.pull();
  const { code } = await runAction(world, pull.comment("/council"), { root: join(user.cwd, "action") });
  expect([code, pull.reviews.length]).toEqual([0, 1]);
});
