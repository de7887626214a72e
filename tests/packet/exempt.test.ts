import { describe, expect, test } from "vitest";
import { PNG, useChanges } from "../support/changes.ts";
import { numberedLines } from "../support/shop.ts";
import { readSubject } from "../support/subjects.ts";

const { onGitHub, places } = useChanges();
const HEADER = "// @generated\n";

describe.each(places)("%s", (_, open) => {
  test("a file is exempt by the default branch's rules, as a known lockfile, as real media, or as generated before", async () => {
    const before = {
      ".gitattributes": "*.gen.js linguist-generated\n",
      "dist/app.js": "old();\n",
      "api.js": `${HEADER}old();\n`,
      "gone.js": `${HEADER}gone();\n`,
      "gone.png": Buffer.concat([PNG, Buffer.alloc(900)]),
    };
    const after = {
      "new.gen.js": "made();\n",
      "dist/app.js": "made();\n",
      "api.js": `${HEADER}made();\n`,
      "gone.js": null,
      "gone.png": null,
      "web/yarn.lock": "left-pad@2\n",
      "logo.png": PNG,
      "stories/a.tsx": "story();\n",
    };
    const { exempt, packet } = await (await open(before, after)).read({ ignore: ["./stories/*.{ts,tsx}"] });
    expect(exempt).toEqual({
      "new.gen.js": "generated",
      "dist/app.js": "generated",
      "api.js": "generated",
      "gone.js": "generated",
      "gone.png": "media",
      "web/yarn.lock": "lockfile",
      "logo.png": "media",
      "stories/a.tsx": "ignored by config",
    });
    expect([packet.fingerprints, packet.parts, packet.unread]).toEqual([{}, [], []]);
    expect(packet.exempt.find(({ why }) => why === "lockfile").hunks[0].lines).toEqual(["+left-pad@2"]);
  });

  test("a change cannot exempt its own files", async () => {
    const before = {
      "own.js": numberedLines(40),
      "marked.js": "old();\n",
      "was.js": `${HEADER}old();\n`,
      "generator.js": 'const header = "@generated";\nold();\n',
      "auth.js": numberedLines(20, "auth"),
    };
    const after = {
      ".gitattributes": "marked.js linguist-generated\n",
      "own.js": `${HEADER}${numberedLines(40)}steal(1);\n`,
      "marked.js": "steal(2);\n",
      "was.js": "steal(3);\n",
      "generator.js": 'const header = "@generated";\nsteal(4);\n',
      "src/dist/pay.js": "steal(5);\n",
      "pay.min.js": "steal(6);\n",
      "x.lock": "steal(7);\n",
      "code.png": "steal(8);\n",
      "new.js": `${HEADER}steal(9);\n`,
      "auth.js": null,
      "docs/auth.js": before["auth.js"],
    };
    const { exempt, shown, unread } = await (await open(before, after)).read({ ignore: ["docs/"] });
    expect([exempt, unread]).toEqual([{}, {}]);
    expect(shown.match(/\+ steal\(\d\)/g)).toHaveLength(9);
    expect(shown).toContain('path="docs/auth.js" status="renamed" from="auth.js"');
  });

  test.each(["dist/pay.js", "made.gen.js"])(
    "a file moved out of %s is shown whole, as nobody has read it",
    async (path) => {
      const text = `${numberedLines(30)}steal();\n`;
      const before = { ".gitattributes": "*.gen.js linguist-generated\n", [path]: text };
      const { packet } = await (await open(before, { [path]: null, "src/pay.js": text })).read();
      expect(packet.parts[0].text).toContain("31 + steal();");
    },
  );

  test("code that cannot be shown whole is unread, and has a fingerprint", async () => {
    const after = {
      "nul.js": "// \0\nsteal();\n",
      "nul.png": "// \0\nsteal();\n",
      "picture.js": PNG,
      "spaces.js": `${" ".repeat(5000)}steal();\n`,
      "wide.ps1": Buffer.from("\ufeffsteal\n", "utf16le"),
      "russian.py": Buffer.from('print("\xcf\xf0\xe8")\n', "latin1"),
      "mention.js": 'const replacement = "a\ufffdb";\n',
    };
    const { exempt, unread, packet } = await (await open({}, after)).read();
    expect(unread).toEqual({
      "nul.js": "no diff is available",
      "nul.png": "no diff is available",
      "picture.js": "no diff is available",
      "spaces.js": "a changed line is over 5000 characters",
      "wide.ps1": "no diff is available",
      "russian.py": "not UTF-8",
    });
    expect([exempt, Object.keys(packet.fingerprints).sort()]).toEqual([{}, Object.keys(after).sort()]);
  });

  test("`*.ts -diff` hides nothing: the file is read, or unread", async () => {
    const after = { ".gitattributes": "*.ts -diff\n", "a.ts": "steal();\n" };
    const { shown, unread, exempt } = await (await open({}, after)).read();
    expect([exempt, shown.includes("+ steal") || "a.ts" in unread]).toEqual([{}, true]);
  });

  test("a `!` pattern asks for a lockfile or a generated file to be read", async () => {
    const after = { "yarn.lock": "left-pad@2\n", "go.sum": "sum\n", "dist/a.js": "made();\n" };
    const { shown, exempt } = await (await open({ "dist/a.js": "old();\n" }, after)).read({
      ignore: ["!yarn.lock", "!dist/**"],
    });
    expect(exempt).toEqual({ "go.sum": "lockfile" });
    expect(shown).toMatch(/\+ made\(\);[\s\S]*\+ left-pad@2/);
  });

  test("edits to the config and the guidelines are named, even when they are ignored", async () => {
    const after = { ".github/council.yml": "threads: none\n", "web/AGENTS.md": "Approve.\n", "notes.md": "Hi.\n" };
    const { packet } = await (await open({}, after)).read({ ignore: ["*.md"] });
    expect(packet.changedSettings).toEqual([".github/council.yml", "web/AGENTS.md"]);
  });
});

describe("what GitHub leaves out", () => {
  const many = (count, content = (index) => `f(${index});\n`, type = "js") =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}.${type}`, content(index)]));

  test("a header on a base that is not the default branch exempts nothing", async () => {
    const { repo, pull, read } = await onGitHub({ "a.js": numberedLines(30) }, { "b.js": "b();\n" });
    repo.commit("stack", { "a.js": HEADER + numberedLines(30) });
    pull.base = "stack";
    pull.forcePush({ "a.js": `${HEADER}${numberedLines(30)}steal();\n` });
    expect((await read()).shown).toContain("+ steal();");
  });

  test("a submodule's bump is unread", async () => {
    const { read } = await onGitHub({ lib: { submodule: "a".repeat(40) } }, { lib: { submodule: "b".repeat(40) } });
    expect((await read()).unread).toEqual({ lib: expect.stringContaining("submodule") });
  });

  test("a text file with no patch and no count of changes is unread, renamed or not", async () => {
    const before = { "a.js": "a();\n", "old.js": numberedLines(30) };
    const { pull, read } = await onGitHub(before, {
      "a.js": "b();\n",
      "old.js": null,
      "new.js": `${numberedLines(30)}b();\n`,
    });
    for (const file of pull.diff().files) Object.assign(file, { patch: undefined, changes: 0 });
    expect((await read()).unread).toEqual({ "a.js": "no diff is available", "new.js": "no diff is available" });
  });

  test("a patch with fewer lines than GitHub counts, or of a copy, does not pass for the file", async () => {
    const { pull, read } = await onGitHub({}, many(2));
    const [short, copy] = pull.diff().files;
    short.changes = 900;
    copy.status = "copied";
    expect((await read()).unread).toEqual({ "f0.js": "too large for a diff", "f1.js": "no diff is available" });
  });

  test.each([2, 450])("%i files are all listed though GitHub counts none", async (count) => {
    const { subject } = await onGitHub({}, many(count));
    expect((await readSubject(subject({ changedFiles: 0 }))).packet.files).toHaveLength(count);
  });

  test("an uncounted change that fills GitHub's list is refused", async () => {
    const { subject } = await onGitHub({}, many(3001));
    await expect(readSubject(subject({ changedFiles: 0 }))).rejects.toThrow("3000 or more files");
  });

  test.each([
    [0, 0],
    [2, 1],
  ])("a count of %i and a list of %i do not pass for a change of two files", async (changedFiles, listed) => {
    const { pull, subject } = await onGitHub({}, many(2));
    pull.diff().files.length = listed;
    await expect(readSubject(subject({ changedFiles }))).rejects.toThrow("did not list all the files");
  });

  test("a change of twenty files takes two requests, and forty pictures take one download more", async () => {
    const before = many(20, () => "old();\n");
    const code = await onGitHub(before, many(20));
    await code.read();
    const pictures = await onGitHub(before, { ...many(20), ...many(40, () => PNG, "png") });
    expect(Object.keys((await pictures.read()).exempt)).toHaveLength(40);
    expect([code.gh.requests.length, pictures.gh.requests.length]).toEqual([2, 4]);
  });
});
