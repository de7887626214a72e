import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Failure } from "../../src/common/failure.ts";
import { jsonSchema } from "../../src/config/schema.ts";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { modelsOf } from "../../src/pipeline/seat-models.ts";

const CLEAN = 'threads: blockers\nignore:\n  - "*.snap"\nbudget:\n  per_run: 2.5\n';

test.each([
  ["CRLF and a byte order mark", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["no-break spaces", CLEAN.replaceAll(" ", "\u00a0")],
  ["curly quotes", CLEAN.replace('"', "“").replace('"', "”")],
  ["capitals, a dollar sign and one pattern alone", 'threads: Blockers\nignore: "*.snap"\nbudget: { per_run: $2.50 }'],
  ["keys with nothing under them", `---\n${CLEAN}  per_day:\nlabels:\n  # a: /council\n`],
])("a config with %s reads like a clean one", (_, text) => expect(loadConfig(text)).toEqual(loadConfig(CLEAN)));

test.each(["", "# nothing yet\n"])("%j gives the defaults", (text) =>
  expect(loadConfig(text).budget).toEqual({ per_run: 5, per_day: 20 }),
);

test.each([
  ["budget:\n  perRun: 2", "Line 2: `budget.perRun` is not a setting. Did you mean `per_run`?"],
  ["budget:\nper_run: 2", "Line 2: `per_run` is not a setting. It belongs under `budget`."],
  ["\nthreads: blocker", "Line 2: `threads` must be one of all, blockers, none. Did you mean `blockers`?"],
  ["budget:\n  per_run: -1", "Line 2: `budget.per_run` is not valid"],
  ["budget:\n  per_run: 2,50", "Line 2: `budget.per_run` is not valid"],
  ["ignore:\n  - *.md", "Line 2: a value that starts with `*` needs quotes."],
  ["budget:\n\tper_run: 2", "Line 2: Tabs"],
  ["threads: all\nthreads: none", "Line 2: Map keys must be unique"],
  [
    "models:\n  deep: claude-sonet-5-6",
    "Line 2: `models.deep` names a model with no known price, so no cap could hold. Did you mean `claude-sonnet-5-6`?",
  ],
  ["labels:\n  risky: /council --debat", "Line 2: `labels.risky` is not a valid command."],
  ["personas:\n  Chair: Be kind.", "keeps for itself"],
  ["```yaml\nthreads: all\n```", "Remove the code fence"],
  ["- a", "the file is not valid"],
  ["auto:\n  path: src/", "Line 2: `auto.path` is not a setting. Did you mean `paths`?"],
  ["personas:\n  legal:\n    breif: x", "Line 3: `personas.legal.breif` is not a setting. Did you mean `brief`?"],
  ["provider: bedrock", "is not a setting. The Action's input `provider`"],
  ["reviewers: 3", /`reviewers` is not a setting\.$/],
  ["threads: important", /must be one of all, blockers, none\.$/],
])("%j is told: %s", (text, message) => expect(() => loadConfig(text)).toThrow(message));

test("a model with its price in the config can be used", () => {
  const { fast } = modelsOf(loadConfig("models: { fast: local }\nprices: { local: { input: 1, output: 4 } }"));
  expect(fast).toEqual({ id: "local", price: { input: 1, output: 4, cacheWrite: 1.25, cacheRead: 0.1 } });
});

test("any text is read or refused with a reason", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("budget:", "\n  ", "\n", "labels:", " *a", " &a", "- ", "{", "? ", "<<: ", "__proto__: "),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expect(loadConfig(pieces.join("")).max_threads).toBe(10);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("the published JSON Schema is current, and accepts a short config and no typo", () => {
  const published = JSON.parse(readFileSync(new URL("../../council.schema.json", import.meta.url), "utf8"));
  expect(published).toEqual(jsonSchema());
  const valid = new Ajv({ strict: false }).compile(published);
  expect([valid(parse(CLEAN)), valid({}), valid({ thread: "all" })]).toEqual([true, true, false]);
});
