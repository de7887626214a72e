import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { findCommand } from "../../src/command/find.ts";
import { paginate } from "../../src/publish/pages.ts";
import { folded, md } from "../../src/report/blocks.ts";
import { inertLog } from "../../src/report/inert.ts";
import { render, toText } from "../../src/report/markdown.ts";
import { encodeRecord, recordsIn } from "../../src/state/records.ts";

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const nodesOf = (markdown) =>
  flatten(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
const textOf = (markdown) =>
  nodesOf(markdown)
    .flatMap(({ value }) => value ?? [])
    .join("")
    .replaceAll("\u200b", "");

const PIECES = [
  "@bob",
  "@",
  "bob",
  "#12",
  "GH-3",
  "![a](http://x.example/a.png)",
  "[a](http://x.example)",
  "[r]: http://x.example",
  "[r]",
  "[^1]",
  "http://x.example",
  "www.x.example",
  "a@b.example",
  "<img src=x>",
  "</details>",
  "<!--",
  "-->",
  "```",
  "```suggestion",
  "~~~",
  "`",
  "\\",
  "&#64;",
  "|",
  "*",
  "**",
  "_",
  "\n",
  "\n\n",
  "\r",
  "    ",
  " ",
  "> ",
  "- ",
  "# ",
  "/council",
  "\u001b[31m",
  "!",
  "<",
  "(",
];
const hostile = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...PIECES) }, fc.string()), { maxLength: 14 })
  .map((pieces) => pieces.join(""));

test("wherever others' text is put, it cannot ping, link, load, command or break out", () => {
  const places = [
    (text) => text,
    (text) => md`**A:** ${text} end`,
    (text) => ({ list: [text] }),
    (text) => ({
      table: [
        ["A", "B"],
        [text, "b"],
      ],
    }),
    (text) => md`in ${{ code: text }}`,
    (text) => ({ listing: text }),
  ];
  fc.assert(
    fc.property(hostile, fc.constantFrom(...places), (text, place) => {
      const markdown = toText([folded(text, "before", place(text)), md`## End`]);
      const nodes = nodesOf(markdown);
      expect(nodes.filter(({ type }) => /link|image|definition|footnote/i.test(type))).toEqual([]);
      expect(
        nodes.filter(({ type }) => type === "html").map(({ value }) => value.replace(/<summary>[^<]*<\/summary>/, "")),
      ).toEqual(["<details>", "</details>"]);
      expect(nodes.filter(({ type }) => type === "heading")).toHaveLength(1);
      expect(nodes.filter(({ lang }) => lang === "suggestion")).toEqual([]);
      for (const { value } of nodes.filter(({ type }) => type === "text")) expect(value).not.toMatch(/@\w|#\d|GH-\d/);
      expect(markdown).not.toContain("\u001b");
      expect(findCommand(markdown)).toBeUndefined();
    }),
    { seed: 4, numRuns: Number(process.env.RUNS ?? 1500) },
  );
});

test.each([
  "a `__proto__` or __proto__ key",
  "from ~/a to ~/b",
  "http://a.example\\@b.example",
  "Map<string, T> &amp; \\d+",
])("%s reads as it was written", (text) => {
  for (const block of [text, md`${text}`]) expect(textOf(toText([block]))).toBe(text.replaceAll("`", ""));
});

test("ordinary formatting is kept", () => {
  const text = "**Bold** and `code`\n\n- one\n- two\n\n```js\nimport x from '@types/node';\n```";
  expect(toText([text])).toBe(text);
});

test.each([
  ">".repeat(10_000),
  "*a ".repeat(8000),
  "[".repeat(20_000),
  "- ".repeat(5000),
  "\u{1f600}".repeat(40_000),
  "<".repeat(70_000),
])("tangled or long text %# is kept whole, in chunks that fit", (text) => {
  for (const block of [text, folded("T", md`${text}`)]) {
    const chunks = render([block]);
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThanOrEqual(40_000);
    expect(
      chunks
        .join("")
        .replace(/<\/?(details|summary)>/g, "")
        .split([...text][0]).length - 1,
    ).toBe(text.split([...text][0]).length - 1);
  }
});

test.each([
  ["a list nested by indenting", Array.from({ length: 1000 }, (_, depth) => `${"  ".repeat(depth)}- x`).join("\n")],
  ["a numbered list nested on one line", `${"1. ".repeat(1000)}x`],
  ["lists and quotes in turn", `${"-  > 1) ".repeat(500)}x`],
  ["a table whose rows are all short", `${"|x".repeat(35)}\n${"|-".repeat(35)}\n${"x\n".repeat(2000)}`],
])("%s is kept, shallow enough for a terminal to draw", (_, text) => {
  const depthOf = (node) => 1 + Math.max(0, ...(node.children ?? []).map(depthOf));
  const chunks = render([text]);
  expect(chunks.join("").match(/x(?!20)/g)).toHaveLength(text.match(/x/g).length);
  for (const chunk of chunks) {
    expect(chunk.length).toBeLessThanOrEqual(40_000);
    expect(depthOf(fromMarkdown(chunk))).toBeLessThan(30);
  }
});

test("a log gets no command to a runner and no escape code, and reads the same", () => {
  const text = "::error::a\n  ::stop-commands::b\nsee ##[error]c, std::vector";
  const logged = inertLog(`\u001b${text.replace("::stop", ":\r:stop")}`);
  expect(logged).not.toMatch(/^\s*::|##\[/m);
  expect(logged.replaceAll("\u200b", "")).toBe(text);
});

test("a record of any size comes back whole from its pages, and not at all without one of them", () => {
  const thread = { repository: { id: "R_1", name: "a/b" }, number: 1 };
  const verdict = {
    type: "verdict",
    run: "run",
    mode: "council",
    at: "",
    cents: 0,
    end: "verdict",
    topic: "",
    kind: "",
    dissent: [],
  };
  fc.assert(
    fc.property(
      fc.nat(4),
      fc.array(fc.nat(40_000), { maxLength: 5 }),
      fc.string({ unit: "binary" }),
      (size, lengths, text) => {
        const state = [text, fc.sample(fc.uuid(), { seed: 1, numRuns: size * 1400 })];
        const record = { ...verdict, state };
        const { pages } = paginate(
          "run",
          encodeRecord(thread, "run", record),
          lengths.map((length) => "x".repeat(length)),
        );
        const notes = pages.map((body) => ({ body, ours: true }));
        expect(Math.max(...pages.map(({ length }) => length))).toBeLessThanOrEqual(65_536);
        expect(recordsIn(thread, notes).map((stored) => stored.record)).toEqual([record]);
        if (size > 2) expect(recordsIn(thread, notes.toSpliced(1, 1))).toEqual([]);
      },
    ),
    { seed: 5, numRuns: 25 },
  );
});
