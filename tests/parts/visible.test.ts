import fc from "fast-check";
import { expect, test } from "vitest";
import { showInvisible } from "../../src/common/invisible.ts";
import { tokensIn } from "../../src/common/tokens.ts";
import { visible } from "../../src/common/visible.ts";
import { describe } from "../../src/packet/discussion.ts";

const HIDING = [
  ["a <!-- HIDDEN --> b", "a  b"],
  ["![HIDDEN](a.png 'HIDDEN')", "[image]"],
  ['<img alt="a > HIDDEN" src=a>', "[image]"],
  ['[docs](https://a.example/HIDDEN "HIDDEN")', "docs"],
  ["[](<HIDDEN too>)", ""],
  ["[docs][HIDDEN]\n\n[HIDDEN]: https://a.example", "docs\n\n"],
  ["[//]: # (HIDDEN)", ""],
  ["[^unused]: HIDDEN", ""],
  ["| a |\n|---|\n| b | HIDDEN |", "| a |\n|---|\n| b |"],
  ["```js HIDDEN\ncode\n```", "```js\ncode\n```"],
  ['<p title="HIDDEN">a</p>', "a "],
  ["a <HIDDEN> <?HIDDEN?> b", "a   b"],
  ["a\u200b\u{e0048}&#xE0048;b", "ab"],
  ["<div>a&#xE0048;b</div>", "ab "],
];

test.each([
  ...HIDING,
  ["a\n\n<!-- HIDDEN\n\nHIDDEN", "a\n\n"],
  ["<div>\n<!--\n\nHIDDEN", "\n"],
  ["<div title='\n\nHIDDEN", ""],
  ["\ufeffa\r\n`b\u202e`", "a\n`b\\u{202e}`"],
])("%j is seen as %j", (markdown, shown) => expect(visible(markdown)).toBe(shown));

test.each([
  "An open <!-- in a sentence\n\nkeeps the rest -->.",
  "`<!-- a -->` and\n\n    <!-- b -->\n\n```html\n<img alt='c'>\n```",
  "\\<!-- a --> and [no link] and a[0][1]",
  "- [x] **done** <https://a.example> https://b.example\n> 1 < 2",
  "A note[^1]\n\n[^1]: shown",
  "<script>shown</script>",
  "👩‍💻 ❤️ می‌خواهم",
])("%j is seen as it is", (markdown) => expect(visible(markdown)).toBe(markdown));

test("hidden text stays hidden, and the text around it stays, wherever it stands", () => {
  const hiding = fc.constantFrom(...HIDING.map(([markdown]) => markdown));
  fc.assert(
    fc.property(fc.array(hiding, { maxLength: 5 }), fc.constantFrom("", "> "), (pieces, lead) => {
      const shown = visible(["seen", ...pieces].join("\n\nseen\n\n").replace(/^/gm, lead));
      expect(shown).not.toContain("HIDDEN");
      expect(shown.match(/seen/g)).toHaveLength(pieces.length + 1);
    }),
    { seed: 8 },
  );
});

test.each([">".repeat(10_000), "1. ".repeat(5000), "[a] ".repeat(10_000), "a <!-- ".repeat(8000)])(
  "text too tangled to parse is left out, and said to be (%#)",
  (tangle) => {
    expect(visible(`Start\n\n${tangle} ![HIDDEN](a)`)).toBe("Start\n\n(The rest is too long or too tangled to read.)");
  },
);

test("the question above a log that is too long is kept", () => {
  expect(visible(`Why is this?\n${"[info] x\n".repeat(3000)}`)).toMatch(/^Why is this\?\n\n\(The rest/);
});

test("invisible characters in code become escapes, and line ends stay", () => {
  expect(showInvisible("a\u202e\u200d\u3164\0\u{e0041}\rb\t\r\n")).toBe(
    "a\\u{202e}\\u{200d}\\u{3164}\\u{0}\\u{e0041}\\u{d}b\t\r\n",
  );
});

const comment = (body, at = "3") => ({ author: "bob", body, at, writer: false });
const discussion = (more) => ({
  title: "T",
  body: "",
  author: "al",
  comments: [],
  linked: [],
  failingChecks: [],
  verdicts: [],
  ...more,
});
const verdicts = [
  {
    at: "2",
    body: "**Skeptic**\nA queue adds a broker that nobody here can run. 運用できる人がいないので反対です。See `src/jobs/send-all-invoices.ts`.",
  },
];

test.each([
  ['The Skeptic said "a queue adds a broker" but I doubt it.', "broker", "but I doubt it."],
  ["I agree that a queue adds a broker that nobody\nhere can run, so what now?", "nobody", "so what now?"],
  ["彼は「運用できる人がいない」と言った", "運用", "と言った"],
])("blind seats do not see the position in %j", (body, position, own) => {
  const { text, topic } = describe(discussion({ verdicts, comments: [comment(body)] }), body);
  for (const seen of [text, topic]) {
    expect(seen).not.toContain(position);
    expect(seen).toContain(own);
  }
});

test("people keep their own words, though a verdict has them too", () => {
  const said = [
    "I fear a queue adds a broker that nobody here can run.",
    "Look at `src/jobs/send-all-invoices.ts` again.",
  ];
  const { text } = describe(discussion({ verdicts, comments: [comment(said[0], "1"), comment(said[1])] }), "");
  for (const words of said) expect(text).toContain(words);
});

test("the discussion fits a small context, and the title is shown as typed", () => {
  const comments = Array.from({ length: 40 }, () => comment("語".repeat(3000)));
  const { text } = describe(discussion({ title: "Fix <b> tags", body: "語".repeat(9000), comments }), "", 2000);
  expect(tokensIn(text)).toBeLessThanOrEqual(2000);
  expect(text).toContain("Fix <b> tags");
  expect(text).toMatch(/\d+ more comments did not fit/);
});
