import fc from "fast-check";
import { RE2JS } from "re2js";
import { describe, expect, test } from "vitest";
import { MASK } from "../../src/common/secrets.ts";
import { literalsOf } from "../../src/packet/literals.ts";
import { useChanges } from "../support/changes.ts";
import { AFTER, BEFORE, numberedLines } from "../support/shop.ts";
import { GITHUB_SECRET } from "../support/world.ts";

const { onGitHub, places } = useChanges();

describe.each(places)("%s", (_, open) => {
  test("a search masks secrets, and a pattern cannot spell one out", async () => {
    const { use, source, packet } = await (await open({ "old.js": `login("${GITHUB_SECRET}");\n` }, AFTER)).read();
    for (const at of ["head", "base"]) {
      expect(await use("search", { pattern: "login", at })).toBe(`old.js:1: login("${MASK}");`);
      for (const pattern of [GITHUB_SECRET.slice(0, 8), `${GITHUB_SECRET.slice(0, 8)}|masked`])
        expect(await use("search", { pattern, at })).toBe("No matches.");
    }
    expect(await source.readMany(packet.base, ["old.js", "none.js"])).toEqual(
      new Map([["old.js", `login("${MASK}");\n`]]),
    );
  });

  test("a search finds what its pattern matches, with a fixed word in it or without", async () => {
    const files = {
      "a/größe.txt": "Größe 支払い\r\n\r\nLAST",
      "ab/x.txt": "\nlast\n",
      "yarn.lock": "last\n",
      "z.bin": "\0last\n",
    };
    const { use } = await (await open(files, { "many.js": numberedLines(100) })).read();
    const searches = [
      [{ pattern: "支払い$" }, "a/größe.txt:1: Größe 支払い"],
      [{ pattern: "(?i)gRÖße" }, "a/größe.txt:1: Größe 支払い"],
      [{ pattern: "(?i)^last" }, "a/größe.txt:3: LAST\nab/x.txt:2: last"],
      [{ pattern: "(?i)^last", path: "a/" }, "a/größe.txt:3: LAST"],
      [{ pattern: "^[A-Z]{4}$" }, "a/größe.txt:3: LAST"],
      [{ pattern: "-e|line(7|none) " }, "many.js:7: const line7 = 7;"],
      [{ pattern: "line7", at: "base" }, "No matches."],
      [{ pattern: "const" }, expect.stringMatching(/line60 = 60;\n\(There are more/)],
    ];
    for (const [input, expected] of searches) expect(await use("search", input)).toEqual(expected);
    expect(await use("read_file", { path: "many.js", from_line: 7, to_line: 8 })).toMatch(
      /^7 .*\n8 .*\n\(The file has/,
    );
  });
});

test("every line that a pattern matches holds one of its literals", () => {
  const pieces = String.raw`a b ab B . \. \w \b \x61 \141 [ab] []a] [^)] [[:alpha:]] \pL ( (?: (?i) (?i: (?P<n> ) ) | * + ? *? {0} {2} {0,2} {1,} {,2} { ^ $ \Qa.\E \Q\E \( é`;
  const pattern = fc
    .array(fc.constantFrom(...pieces.split(" ")), { minLength: 1, maxLength: 6 })
    .map((each) => each.join(""));
  const line = fc.string({ unit: fc.constantFrom("a", "b", "B", ".", "(", "É", "é", "{"), maxLength: 6 });
  const lines = fc.sample(line, { seed: 1, numRuns: 150 });
  const compiled = (source) => {
    try {
      return RE2JS.compile(source);
    } catch {
      return undefined;
    }
  };
  fc.assert(
    fc.property(pattern, (source) => {
      const expression = compiled(source);
      const { anyOf, ignoreCase } = literalsOf(source);
      fc.pre(expression !== undefined && anyOf.length > 0);
      const fold = (text) => (ignoreCase ? text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : text);
      const missed = lines.filter(
        (each) => expression.test(each) && !anyOf.some((literal) => fold(each).includes(fold(literal))),
      );
      expect(missed).toEqual([]);
    }),
    { seed: 16, numRuns: 1000 },
  );
});

test.each([
  [String.raw`\bcharge\(`, ["charge("]],
  [String.raw`function\s+(retryCharge|refundOrder)s?`, ["retryCharge", "refundOrder"]],
  [String.raw`new Gateway|\.send\w*`, ["new Gateway", ".send"]],
  [String.raw`a|\d+`, []],
])("the literals of %s", (pattern, anyOf) => expect(literalsOf(pattern).anyOf).toEqual(anyOf));

test("a finding is placed though its quote has marks or numbers, or its path a prefix or no folder", async () => {
  const { source } = await (
    await onGitHub(BEFORE, { ...AFTER, "lib/charge.ts": "other();\n", "go.sum": "left-pad v2\n" })
  ).read();
  const KEY = "const key = crypto.randomUUID();";
  const quotes = [
    `+    ${KEY}`,
    `5 +     ${KEY}`,
    `5: ${KEY}`,
    `src/charge.ts:5: ${KEY}`,
    `5 - ${KEY}\n5 +     ${KEY}\n6 +     try {`,
  ];
  const paths = ["b/src/charge.ts", "charge.ts", "./src/charge.ts:5", "src\\charge.ts", "/home/shop/src/charge.ts"];
  const cases = [...quotes.map((quote) => ["src/charge.ts", quote]), ...paths.map((path) => [path, KEY])];
  for (const [path, quote] of cases)
    expect(await source.locate(path, quote, 5)).toMatchObject({
      path: "src/charge.ts",
      anchor: { side: "RIGHT", from: 5 },
    });

  const sideOf = async (quote, side) => (await source.locate("src/charge.ts", quote, 5, side)).anchor.side;
  expect([await sideOf(KEY, "LEFT"), await sideOf(`- ${KEY}`), await sideOf("} catch {}", "LEFT")]).toEqual([
    "LEFT",
    "LEFT",
    "RIGHT",
  ]);
  expect((await source.locate("go.sum", "left-pad v2", 1)).anchor.inDiff).toBe(true);
  expect(await source.locate("b/src/charge.ts", "nowhere();", 1)).toEqual({ path: "src/charge.ts" });
});

const CALLING = {
  "pay.js": "export function settleOrder(order) {\n  return order.total;\n}\n",
  "cart.js": `import { settleOrder } from "./pay";\n\n\n\nlogin("${GITHUB_SECRET}");\nconst cents = settleOrder(cart);\n`,
  "money.js":
    "export function roundCents(amount) {\n  return Math.floor(amount);\n}\n\n\nexport function unrelated() {}\n",
};
const CALLED = { "pay.js": "export function settleOrder(order) {\n  return roundCents(order.total);\n}\n" };

test("searches on GitHub take one download, and no other request", async () => {
  const { gh, read } = await onGitHub(CALLING, CALLED);
  const { use } = await read();
  gh.requests.length = 0;
  for (const pattern of ["settleOrder", "floor"]) expect(await use("search", { pattern })).toContain(pattern);
  expect(gh.requests.map(({ status }) => status)).toEqual([302, 200]);
});
