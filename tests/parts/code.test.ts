import { createTwoFilesPatch, structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rowsOf } from "../../src/common/diff.ts";
import { masked } from "../../src/common/secrets.ts";
import { filesIn } from "../../src/git/saved-diff.ts";
import { enclosingFunction } from "../../src/packet/enclosing.ts";
import { excerpt } from "../../src/packet/excerpt.ts";
import { locate } from "../../src/packet/locate.ts";

const lines = fc.array(fc.constantFrom("}", "", "  call();", "function f() {", "-- sql", "++ i", "x = 1;"), {
  minLength: 1,
  maxLength: 40,
});
const textOf = (each) => `${each.join("\n")}\n`;

test("every line of an excerpt has its true number, and no changed line is missing", () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      fc.pre(textOf(before) !== textOf(after));
      const [{ hunks }] = filesIn(createTwoFilesPatch("a/f", "b/f", textOf(before), textOf(after)));
      const rows = excerpt(hunks, after)
        .filter((row) => row !== "…")
        .map((row) => /^(\d+) (.) (.*)$/.exec(row));
      for (const [, number, mark, text] of rows) expect((mark === "-" ? before : after)[number - 1]).toBe(text);
      const count = (sign) => rows.filter(([, , mark]) => mark === sign).length;
      expect(count("+") - count("-")).toBe(after.length - before.length);
    }),
    { seed: 6 },
  );
});

test("a diff reads the same with other line ends, and with blank lines added to its end or trimmed from it", () => {
  const diff = createTwoFilesPatch("a/f", "b/f", "a\nb\n\n", "c\nb\n\n");
  const rows = (text) => filesIn(text).map(({ path, hunks }) => [path, hunks.flatMap(rowsOf)]);
  for (const saved of [diff.replaceAll("\n", "\r"), `${diff}   \n`, diff.trimEnd()])
    expect(rows(saved)).toEqual(rows(diff));
});

test("a quote is found at its own lines, however it is indented", () => {
  fc.assert(
    fc.property(
      fc.nat(37),
      fc.integer({ min: 1, max: 3 }),
      fc.nat(500),
      fc.constantFrom("\n", "\r\n\t"),
      (start, length, cited, gap) => {
        const all = Array.from({ length: 40 }, (_, index) => `  step(${index});`);
        const quote = all
          .slice(start, start + length)
          .map((line) => line.trim())
          .join(gap);
        expect(locate({ text: textOf(all), hunks: [] }, quote, cited)).toMatchObject({
          from: start + 1,
          to: start + length,
          inDiff: false,
        });
      },
    ),
    { seed: 7 },
  );
});

test("of several places, the one nearest the cited line wins, on either side", () => {
  const [before, after] = [`check();\n${"x;\n".repeat(20)}check();\n`, `${"x;\n".repeat(20)}check();\n`];
  const file = { text: after, hunks: structuredPatch("", "", before, after).hunks };
  expect([locate(file, "check();", 2), locate(file, "check();", 19)]).toMatchObject([
    { side: "LEFT", from: 1 },
    { side: "RIGHT", from: 21 },
  ]);
  expect(locate(file, "x;", 2)).toBeUndefined();
});

test.each([
  [
    "Python",
    "class A:\n    def a(self):\n        pass\n\n    def b(self):\n        if x:\n            HERE\n        return 1\n\nx = 1",
    5,
    8,
    "b",
  ],
  ["Go", "func (s *S) Run(\n\ta int,\n) error {\n\tfor {\n\t\tHERE\n\t}\n}\nvar x", 1, 7, "Run"],
  ["C#", "class A\n{\n    void Run()\n    {\n        HERE\n    }\n}", 3, 6, "Run"],
  ["Ruby", "module M\n  def run\n    HERE\n  end\nend", 2, 4, "run"],
  ["JavaScript", "x();\nres.send = function (a) {\n  a.map((b) => {\n    HERE\n  });\n};", 2, 6, "res.send"],
])("the enclosing function in %s", (_, source, from, to, name) => {
  const all = source.split("\n");
  expect(enclosingFunction(all, all.findIndex((line) => line.includes("HERE")) + 1)).toEqual({ from, to, name });
});

// Made from pieces, so that no scanner takes this file for a leak.
const noise = (length) => Array.from({ length }, (_, index) => "aB3dE9gH1jK7mN5pQ"[(index * 7) % 17]).join("");
const PEM = ["-----BEGIN RSA PRIVATE", "KEY-----"].join(" ");

test.each([
  ["an AWS secret", `aws_secret_access_key = "${noise(40)}"`],
  ["a password", `const password = "${noise(14)}";`],
  ["a connection string", `postgres://admin:${noise(14)}@db.internal:5432/shop`],
  ["a variable in an env file", `STRIPE_SECRET=${noise(24)}`],
  ["the first half of a private key", `${PEM}\nMII${noise(61)}\n${noise(64)}\n`],
])("%s is masked, and line numbers hold", (_, text) => {
  expect(masked(text)).not.toContain(noise(40).slice(0, 12));
  expect(masked(text)).not.toContain(noise(40).slice(-12));
  expect(masked(text).split("\n")).toHaveLength(text.split("\n").length);
});

test("ordinary code is not masked", () => {
  const code =
    'const token = "access_token";\nconst password = process.env.PASSWORD;\nAPI_KEY=$KEY\nconst tokenizer = "cl100k_base";';
  expect(masked(code)).toBe(code);
});
