import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { connectGitHub } from "../../src/github/client.ts";
import { openPulls } from "../../src/github/pulls.ts";
import { gather } from "../../src/modes/merge-order/facts.ts";
import { useWorlds } from "../support/world.ts";

const start = useWorlds();

// Braces and blank lines repeat, as in real code, so a diff can place one edit in more than one way.
const seedFile = (name) =>
  Array.from({ length: 60 }, (_, index) => ["}", "", `${name}${index}`, `${name}${index}`][index % 4]);
const path = fc.constantFrom("a.js", "b.js");
const operation = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.record({
      path,
      at: fc.nat(60),
      remove: fc.nat(4),
      add: fc.array(fc.constantFrom("}", "", "new"), { maxLength: 6 }),
    }),
  },
  fc.record({ path, to: fc.constantFrom("c.js", "d.js", undefined) }),
  fc.record({ create: fc.constantFrom("c.js", "lib", "lib/x.js") }),
);
const operations = fc.array(operation, { minLength: 1, maxLength: 2 });

function apply(tree, steps, tag) {
  const next = { ...tree };
  for (const [index, { path, at, remove, add, to, create }] of steps.entries()) {
    if (create) {
      if (!next[create === "lib" ? "lib/x.js" : "lib"] || create === "c.js") next[create] = [tag];
    } else if (!next[path]) continue;
    else if (add)
      next[path] = next[path].toSpliced(at, remove, ...add.map((line) => (line === "new" ? `${tag}.${index}` : line)));
    else Object.assign(next, to && { [to]: next[path] }, { [path]: null });
  }
  return next;
}
const filesOf = (tree) =>
  Object.fromEntries(Object.entries(tree).map(([name, lines]) => [name, lines && `${lines.join("\n")}\n`]));

test("no pair that git cannot merge is missed, wherever each forked from", async () => {
  const { gh } = await start();
  const counts = { conflicts: 0, apart: 0, repositories: 0 };
  const branches = fc.array(fc.record({ fork: fc.nat(2), steps: operations }), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(fc.tuple(operations, operations), branches, async (drift, branches) => {
    const name = `acme/r${counts.repositories++}`;
    const trees = [{ "a.js": seedFile("a"), "b.js": seedFile("b") }];
    const repo = gh.repo(name, filesOf(trees[0]));
    const commits = [repo.head("main")];
    for (const steps of drift) {
      trees.push(apply(trees.at(-1), steps, `base${trees.length}`));
      commits.push(repo.commit("main", filesOf(trees.at(-1))));
    }
    const pulls = branches.map(({ fork, steps }, index) =>
      repo.pull({
        title: "x",
        branch: `b${index}`,
        from: commits[fork],
        files: filesOf(apply(trees[fork], steps, `pr${index}`)),
      }),
    );
    const source = openPulls(connectGitHub(name, { token: "token", baseUrl: gh.url }));
    const open = await source.list();
    const found = (await gather(source, open, open)).overlaps.map(({ pair }) => pair.join());

    const git = (...args) =>
      spawnSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: repo.dir,
        encoding: "utf8",
      });
    // A branch that conflicts with the base itself says nothing about a pair.
    const landed = pulls.flatMap(({ number, head }) => {
      const { status, stdout } = git("merge-tree", "--write-tree", commits[2], head);
      return status === 0
        ? {
            number,
            head,
            merged: git("commit-tree", stdout.trim(), "-p", commits[2], "-p", head, "-m", "Merge").stdout.trim(),
          }
        : [];
    });
    for (const a of landed) {
      for (const b of landed.filter(({ number }) => number > a.number)) {
        const conflicts = git("merge-tree", "--write-tree", a.merged, b.head).status === 1;
        if (conflicts) expect(found).toContain(`${a.number},${b.number}`);
        counts.conflicts += Number(conflicts);
        counts.apart += Number(!found.includes(`${a.number},${b.number}`));
      }
    }
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 30) });
  expect(counts.conflicts).toBeGreaterThan(10);
  expect(counts.apart).toBeGreaterThan(counts.conflicts);
});
