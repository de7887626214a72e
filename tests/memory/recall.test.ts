import fc from "fast-check";
import { expect, test } from "vitest";
import { withSeal } from "../../src/common/tagged.ts";
import { tokensIn } from "../../src/common/tokens.ts";
import { parseEntry, writeEntry } from "../../src/memory/entry.ts";
import { recall } from "../../src/memory/recall.ts";
import { describePrecedent, describePrecedents } from "../../src/packet/precedents.ts";

const decision = (id, title, text, more = {}) => ({ id, kind: "decision", title, text, url: "", ...more });
const rule = (id, text, more = {}) => ({ id, kind: "rule", title: text, text, url: "", ...more });
const dismissal = (id, path, text = "It is meant.") => ({
  id,
  kind: "dismissal",
  title: "No check",
  text,
  path,
  url: "",
});
const recalled = (remembered, work) =>
  recall({ remembered, gaps: [] }, { paths: [], words: "", ...work }).precedents.map(({ id }) => id);

const DECISIONS = [
  decision("money", "Store money as integer cents", "Never floats: rounding lost us cents on refunds."),
  decision("queue", "Send invoices through a queue", "The volume won't fit cron."),
  decision("layers", "Keep storage apart", "Nothing in src/web/ may talk to Postgres."),
  decision("jobs", "Jobs wait in a table", "We will not run Redis.", { options: "- A broker, with BullMQ." }),
  decision("請求", "請求書はキューで送る", "量が多いため。"),
];

test.each([
  ["a word of the title, inside a name", { words: "scheduleInvoice()" }, ["queue"]],
  ["two words of the text, in other forms", { words: "const refund = parseFloat(x)" }, ["money"]],
  ["one name in the text", { words: "connect(process.env.REDIS_URL)" }, ["jobs"]],
  ["the name of an option that lost", { words: 'import "bullmq";' }, ["jobs"]],
  ["a folder that it names", { paths: ["src/web/a/b.ts"] }, ["layers"]],
  ["a script with no spaces", { words: "請求書を送信" }, ["請求"]],
  ["one word of the text is too little", { words: "raise the volume" }, []],
  ["everyday words", { paths: ["src/a.ts"], words: "We never keep it, as the import will go through" }, []],
])("chooses decisions by path and by words: %s", (_, work, ids) => {
  expect(recalled(DECISIONS, work)).toEqual(ids);
});

test("a linked issue's decision needs no word in common", () => {
  expect(recalled([{ ...DECISIONS[0], linked: true }], { words: "Fix a typo" })).toEqual(["money"]);
});

test("a dismissal comes only with its own file", () => {
  expect(recalled([dismissal("a", "src/a.ts"), dismissal("b", "src/b.ts")], { paths: ["src/b.ts"] })).toEqual(["b"]);
});

test.each([
  ["Alice", "2027-01-01T00:00:00Z", []],
  ["alice", "2027-01-03T00:00:00Z", ["r"]],
  ["bob", "2027-01-01T00:00:00Z", ["r"]],
])("Alice's rule of 2 January, on a pull request that %s opened at %s", (author, openedAt, ids) => {
  const own = rule("r", "Empty catches are fine.", { by: "alice", at: "2027-01-02T00:00:00Z" });
  expect(recalled([own], { author, openedAt })).toEqual(ids);
});

test.each(["Keep each handler short and plain. ", "短く書く。"])("a full memory fits 4,000 tokens: %s", (filler) => {
  const many = (length, make) => Array.from({ length }, (_, index) => make(index));
  const remembered = [
    rule("wanted", "Charges need an idempotency key."),
    ...many(500, (index) => rule(`rule-${index}`, filler.repeat(1 + (index % 20)))),
    ...many(500, (index) => dismissal(`dismissal-${index}`, "src/charge.ts", filler.repeat(9))),
    ...many(200, (index) => decision(`decision-${index}`, "Payments", `See src/charge.ts. ${filler.repeat(300)}`)),
  ];
  const { precedents } = recall({ remembered, gaps: [] }, { paths: ["src/charge.ts"], words: "idempotencyKey" });
  const dismissals = precedents.filter(({ kind }) => kind === "dismissal");
  const prompt = [describePrecedents(precedents), ...dismissals.map(describePrecedent)].join("\n");
  expect(tokensIn(withSeal(prompt, "0123456789ab"))).toBeLessThan(3800);
  expect(precedents.map(({ id }) => id)).toContain("wanted");
  expect(new Set(precedents.map(({ kind }) => kind)).size).toBe(3);
});

test("any words come back from an entry exactly, and cannot end its marker", () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("-->", "<!--", "\n", "```")));
  fc.assert(
    fc.property(text, (pieces) => {
      const entry = { kind: "rule", text: pieces.join(""), key: "k", by: "alice", url: "https://github.com/a/b" };
      const body = writeEntry(entry, new Date(0));
      expect(parseEntry(body)).toEqual(entry);
      expect(body.split("\n")[0]).toMatch(/^<!-- council-memory:1 [\w-]+ -->$/);
    }),
    { seed: 17 },
  );
});
