import { deflateRawSync } from "node:zlib";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprintsOf, printsOf, sameChange } from "../../src/packet/fingerprints.ts";
import { useChanges } from "../support/changes.ts";
import { numberedLines } from "../support/shop.ts";

const { onGitHub } = useChanges();

const textOf = (lines) => `${lines.join("\n")}\n`;
function printOf(before, after) {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 3 });
  return printsOf({ path: "a", status: "modified", hunks }, after, true);
}

test("two changes to one file share a fingerprint only if they are the same, however alike its lines are", () => {
  const line = fc.constantFrom("}", "", "a();");
  const splice = fc.tuple(fc.nat(40), fc.nat(1), fc.constantFrom(["new();"], []));
  fc.assert(
    fc.property(fc.array(line, { minLength: 30, maxLength: 40 }), splice, splice, (lines, one, other) => {
      const [a, b] = [one, other].map(([at, count, added]) => textOf(lines.toSpliced(at, count, ...added)));
      expect(printOf(textOf(lines), a).whole === printOf(textOf(lines), b).whole).toBe(a === b);
    }),
    { seed: 12, numRuns: 500 },
  );
});

const handler = (name, check = "") =>
  `function ${name}() {\n${"  step();\n".repeat(6)}${check}${"  step();\n".repeat(6)}}\n\n`;

test("an edit among look-alike places keeps its fingerprint when the base gains another, and loses it when it moves", () => {
  const before = handler("pay") + handler("refund");
  const after = handler("pay") + handler("refund", "  check();\n");
  const { whole } = printOf(before, after);
  expect(printOf(handler("ship") + before, handler("ship") + after).whole).toBe(whole);
  expect(printOf(before, handler("pay", "  check();\n") + handler("refund")).whole).not.toBe(whole);
});

test("a clean merge of the base, or a rebase, changes no fingerprint", async () => {
  const edit = (text) => text.replace("= 20;", "= -20;").replace("= 30;", "= -30;");
  const others = { "new.js": "fresh();\n", "data.bin": Buffer.from([0, 1]), "run.sh": { executable: "run\n" } };
  const { repo, pull, read } = await onGitHub(
    { "a.js": numberedLines(50), "run.sh": "run\n" },
    { "a.js": edit(numberedLines(50)), ...others },
  );
  const first = (await read()).packet;
  // This brings the two hunks together, and changes a line of their context.
  const moved = `top();\n${numberedLines(50)
    .replace(/const line2[4-7] .*\n/g, "")
    .replace("= 18;", "= 0;")}`;
  repo.commit("main", { "a.js": moved });
  pull.mergeBase();
  const merged = (await read()).packet;
  pull.forcePush({ "a.js": edit(moved), ...others });
  const rebased = (await read()).packet;
  expect([merged.base, rebased.base]).toEqual([repo.head(), repo.head()]);
  expect([merged, rebased].map(({ fingerprints }) => sameChange(first.fingerprints, fingerprints))).toEqual([
    true,
    true,
  ]);
});

test("line endings, the mode, a link's target and the bytes of an unreadable file all count", async () => {
  const versions = [
    "b\n",
    "b\r\n",
    "b",
    { executable: "b\n" },
    { symlink: "b" },
    { symlink: "c" },
    Buffer.from([0, 1]),
    Buffer.from([0, 2]),
    Buffer.from("caf\xe9\n", "latin1"),
    Buffer.from("caf\xe8\n", "latin1"),
    { submodule: "a".repeat(40) },
    { submodule: "b".repeat(40) },
    null,
  ];
  const { pull, read } = await onGitHub({ file: "a\n" }, {});
  const prints = new Set();
  for (const file of versions) {
    pull.forcePush({ file });
    prints.add((await read()).packet.fingerprints.file[0]);
  }
  expect(prints.size).toBe(versions.length);
});

test("the fingerprints of 9,000 edits in 300 files fit a quarter of a comment", () => {
  const files = Array.from({ length: 300 }, (_, index) => {
    const before = numberedLines(300, `v${index}_`);
    return { path: `src/module${index}.js`, prints: printOf(before, before.replaceAll("0;", "0")) };
  });
  expect(files.flatMap(({ prints }) => prints.hunks)).toHaveLength(9000);
  expect(deflateRawSync(JSON.stringify(fingerprintsOf(files))).toString("base64url").length).toBeLessThan(16_000);
});

async function reviewedOnce(unread = []) {
  const first = { "a.js": numberedLines(90).replace("= 10;", "= -10;"), "b.js": "b();\n", "c.js": "c();\n" };
  const { pull, read } = await onGitHub({ "a.js": numberedLines(90) }, first);
  const { commit, fingerprints } = (await read()).packet;
  return async (files) => {
    pull.forcePush({ ...first, ...files(first) });
    const { packet, shown } = await read({ reviewed: { commit, fingerprints, unread } });
    return { added: shown.match(/(?<=\+ ).*/g), isWhole: packet.since === undefined };
  };
}

test("after a push, the new hunks are read, and the files that were left unread", async () => {
  const push = await reviewedOnce([{ path: "c.js", why: "beyond the budget" }]);
  expect(await push((first) => ({ "a.js": first["a.js"].replace("= 80;", "= -80;") }))).toEqual({
    added: ["const line80 = -80;", "c();"],
    isWhole: false,
  });
});

test("when a file's edits are taken back, or nothing is new, the whole change is read", async () => {
  const push = await reviewedOnce();
  expect(await push(() => ({ "b.js": null }))).toEqual({ added: ["const line10 = -10;", "c();"], isWhole: true });
  expect(await push(() => ({}))).toEqual({ added: ["const line10 = -10;", "b();", "c();"], isWhole: true });
});
