import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { MASK } from "../../src/common/secrets.ts";
import { tokensIn } from "../../src/common/tokens.ts";
import { useChanges } from "../support/changes.ts";
import { numberedLines } from "../support/shop.ts";
import { readSubject } from "../support/subjects.ts";
import { GITHUB_SECRET } from "../support/world.ts";

const { onGitHub, places } = useChanges();

const pointer = (digit) => `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 12\n`;

function notebook(line, pixel) {
  const plot = { output_type: "display_data", data: { "image/png": pixel.repeat(10_000) } };
  const cells = Array.from({ length: 20 }, (_, index) => ({
    cell_type: "code",
    source: [`figure("${index}")\n`, index === 7 ? line : "show()"],
    outputs: [plot],
  }));
  return JSON.stringify({ cells, nbformat: 4 }, null, 1);
}

describe.each(places)("%s", (_, open) => {
  test("what the lines of a diff do not show is said in words", async () => {
    const changes = {
      "lost.sh": [{ executable: "lost\n" }, "lost\n", "(It is no longer executable.)"],
      "gained.sh": ["gained\n", { executable: "gained more\n" }, "(It is now executable.)\n1 - gained"],
      link: [
        undefined,
        { symlink: "../outside" },
        "(It is a symbolic link. Its line is the path that it points to.)\n1 + ../outside",
      ],
      became: ["text\n", { symlink: "README.md" }, "(It was a file, and is now a symbolic link."],
      "crlf.sh": ["one\ntwo\n", "one\r\ntwo\r\n", "(The added lines end in CRLF, and the old lines in LF.)"],
      "end.txt": ["last\n", "last", "(It no longer ends with a newline.)"],
      "model.bin": [pointer("1"), pointer("2"), "(It is a Git LFS pointer."],
      "gone.bin": [Buffer.from([0, 1]), null, "(It was removed whole."],
      "empty.py": [undefined, "", "(no lines changed)"],
    };
    const side = (index) =>
      Object.fromEntries(
        Object.entries(changes).flatMap(([path, row]) => (row[index] === undefined ? [] : [[path, row[index]]])),
      );
    const { shown, unread, source } = await (await open(side(0), side(1))).read();
    for (const [path, [, , words]] of Object.entries(changes))
      expect(shown.split(`<file path="${path}"`)[1].replace(/.*\n/, "").slice(0, words.length)).toBe(words);
    expect(unread).toEqual({ "model.bin": "its content is in Git LFS" });

    const quotes = {
      "lost.sh": "It is no longer executable.",
      link: "../outside",
      became: "README.md",
      "crlf.sh": "one\ntwo",
      "model.bin": "size 12",
    };
    for (const [path, quote] of Object.entries(quotes))
      expect(await source.locate(path, quote, 1)).toMatchObject({ path, anchor: { described: true } });
    expect((await source.locate("gained.sh", "gained more", 1)).anchor.described).toBeUndefined();
  });

  test("of a notebook with one changed line and twenty redrawn plots, the code is read and no plot is sent", async () => {
    const before = { "a.ipynb": notebook("fit(train)", "QUJD") };
    const { shown, unread, source, use, change } = await (
      await open(before, { "a.ipynb": notebook("fit(test)", "REVG") })
    ).read();
    expect([shown.match(/^\d+ [+-] .*/gm), unread]).toEqual([["31 - fit(train)", "31 + fit(test)"], {}]);
    const looked = [
      await use("read_file", { path: "a.ipynb", from_line: 1 }),
      await use("search", { pattern: "^fit|REVG" }),
    ];
    expect(looked[1]).toBe("a.ipynb:31: fit(test)");
    expect(JSON.stringify([change, looked])).not.toMatch(/QUJD|REVG/);
    expect((await source.locate("a.ipynb", "fit(test)", 31)).anchor).toMatchObject({ described: true, inDiff: false });
  });

  test("code is shown byte for byte, but for masks and escapes, and an escaped line gets no suggestion", async () => {
    const lines = [
      "<file>tests/a.php</file> &amp; \\u{1F600}",
      'if (role != "user\u202e") {',
      `use("${GITHUB_SECRET}");`,
    ];
    const { shown, packet, source, use, change } = await (
      await open({ "a.js": "old();\n" }, { "a.js": `${lines.join("\n")}\n` })
    ).read();
    const seen = [lines[0], 'if (role != "user\\u{202e}") {', `use("${MASK}");`];
    expect(shown).toContain(seen.map((line, index) => `${index + 1} + ${line}`).join("\n"));
    expect(await use("read_file", { path: "a.js", from_line: 2, to_line: 3 })).toContain(
      `2   ${seen[1]}\n3   ${seen[2]}\n`,
    );
    expect([packet.masked, JSON.stringify(change).includes(GITHUB_SECRET)]).toEqual([
      [{ path: "a.js", lines: [3] }],
      false,
    ]);

    const places = await Promise.all([seen[0], seen[1], lines[1]].map((quote) => source.locate("a.js", quote, 1)));
    expect(places.map(({ anchor }) => [anchor.from, anchor.described])).toEqual([
      [1, undefined],
      [2, true],
      [2, true],
    ]);
  });
});

test("a hunk in the middle of a private key is masked on both sides", async () => {
  const line = (seed) => createHash("sha384").update(String(seed)).digest("base64");
  const key = (middle) => {
    const body = Array.from({ length: 21 }, (_, index) => line(index === 10 ? middle : index));
    return `${["-----BEGIN RSA PRIVATE", "KEY-----"].join(" ")}\n${body.join("\n")}\n-----END RSA PRIVATE KEY-----\n`;
  };
  const { change, shown } = await (await onGitHub({ "a.pem": key("old") }, { "a.pem": key("new") })).read();
  expect(shown).toContain(`12 - ${MASK}\n12 + ${MASK}`);
  expect(["old", "new", 9].filter((seed) => JSON.stringify(change).includes(line(seed)))).toEqual([]);
});

test("parts and the overview fit a small context, in a script with a token to each character too", async () => {
  const japanese = "決済は必ず一度だけ行うこと。".repeat(5);
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, index) => [`文書/${japanese.slice(0, 12)}${index}.txt`, "一\n"]),
  );
  const { subject } = await onGitHub(
    { "AGENTS.md": japanese.repeat(300) },
    { ...files, "a.txt": `${japanese}\n`.repeat(200) },
  );
  const long = japanese.repeat(200);
  const comments = Array.from({ length: 30 }, () => ({ author: "bob", body: long, at: "2026-01-01", writer: true }));
  const discussion = { ...subject().discussion, body: long, comments, linked: [{ number: 1, title: "", body: long }] };
  const precedents = Array.from({ length: 20 }, (_, index) => ({ id: `rule-${index}`, kind: "rule", text: japanese }));
  const { packet, shown } = await readSubject(
    { ...subject(), discussion },
    { partTokens: 4000, memory: { precedents } },
  );
  expect(shown.split(japanese)).toHaveLength(201);
  expect(Math.max(...packet.parts.map(({ text }) => tokensIn(text)))).toBeLessThanOrEqual(4000);
  expect(packet.overview).toContain("rule-0");
  expect(tokensIn(packet.overview)).toBeLessThanOrEqual(4000);
});

test("the overview has the repository's rules and decisions, and no dismissal", async () => {
  const precedents = ["rule", "decision", "dismissal"].map((kind) => ({
    id: kind,
    kind,
    title: "",
    text: `The ${kind}.`,
  }));
  const { packet } = await (await onGitHub({}, { "a.js": numberedLines(1) })).read({ memory: { precedents } });
  expect(packet.overview.match(/The (rule|decision|dismissal)\./g)).toEqual(["The rule.", "The decision."]);
  expect(packet.memory.precedents).toEqual(precedents);
});
