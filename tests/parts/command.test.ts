import fc from "fast-check";
import { expect, test } from "vitest";
import { readDirect } from "../../src/command/direct.ts";
import { findCommand } from "../../src/command/find.ts";
import { explain, Failure } from "../../src/common/failure.ts";
import { loadConfig } from "../../src/pipeline/2-load-config.ts";
import { selectMode } from "../../src/pipeline/3-select-mode.ts";

const DEFAULTS = loadConfig(undefined);

function read(body, place = "issue") {
  const { mode, topic, flags } = selectMode(findCommand(body), DEFAULTS, place);
  return [mode, topic, Object.fromEntries(flags)];
}

function refusalOf(body, place) {
  try {
    return read(body, place);
  } catch (error) {
    return Object.values(explain(error)).join(" ");
  }
}

test.each([
  "> /council",
  "```\n/council\n```",
  "~~~\n```\n/council",
  "<!--\n/council\n-->",
  "Text <!-- and\n/council\n--> more",
  "/councillor",
  "/council-notes",
  "/council/file.md",
  "see docs/huddle",
  "try `/council`",
  "Thanks\n\n-----Original Message-----\n/council",
])("%j is no command", (body) => expect(findCommand(body)).toBeUndefined());

test.each([
  ["  /Council  \r\n", "council", "", {}],
  ["Thanks.\r/council\rWhy?", "council", "Why?", {}],
  ["> quoted\n/council", "council", "", {}],
  ["```\nx\n```\n/council", "council", "", {}],
  ["\ufeff/council\u00a0—Debate", "council", "", { debate: true }],
  ['/council\r\nIs it Bob\'s?\r\n\r\nOr "not"?', "council", 'Is it Bob\'s?\n\nOr "not"?', {}],
  ["/council: A or B? --debate", "council", "A or B?", { debate: true }],
  ["/council A or B? --debate\nMore detail.", "council", "A or B?\nMore detail.", { debate: true }],
  ["/council A or B?\nMore detail.\n--debate", "council", "A or B?\nMore detail.", { debate: true }],
  ["/council should we use --force here", "council", "should we use --force here", {}],
  ["/council --force is dangerous, right?", "council", "--force is dangerous, right?", {}],
  ["/council --base-url=x is ignored. Why?", "council", "--base-url=x is ignored. Why?", {}],
  ["/council should we run with --heap=4096", "council", "should we run with --heap=4096", {}],
  ["/council `--base-url=x`", "council", "`--base-url=x`", {}],
  ["/council --force dangerous?", "council", "--force dangerous?", {}],
  ["/council —please review", "council", "—please review", {}],
  ["An open <!-- is text.\n/council why <!-- not?", "council", "why <!-- not?", {}],
  ["/council is a --size flag wise", "council", "is a --size flag wise", {}],
  ["/council should the default be --full?", "council", "should the default be --full?", {}],
  ["/council speed —solve it later or now", "council", "speed —solve it later or now", {}],
  ["/council\n- plan a\n- team b", "council", "- plan a\n- team b", {}],
  ["/council help me choose", "council", "help me choose", {}],
  ["/council why?\n\nOn Mon, 4 Jan 2027, Bob <\nb@example.com> wrote:\n> old", "council", "why?", {}],
  [
    "/council --seats Security Hawk, user, cost_cutter is it safe?",
    "council",
    "is it safe?",
    { seats: ["security-hawk", "user-advocate", "cost-cutter"] },
  ],
  [
    "/council --seats=reviewer,skeptic security of this",
    "council",
    "security of this",
    { seats: ["reviewer", "skeptic"] },
  ],
  [
    "/council --seats reviewer and skeptic --deep Skeptic",
    "council",
    "",
    { seats: ["reviewer", "skeptic"], deep: "skeptic" },
  ],
  [
    "/huddle --lenses “site reliability, legal” pricing",
    "huddle",
    "pricing",
    { lenses: ["site reliability", "legal"] },
  ],
  [
    "/huddle pricing --lenses legal, site reliability --size 3",
    "huddle",
    "pricing",
    { lenses: ["legal", "site reliability"], size: 3 },
  ],
  ["/huddle --hats White hat, black --mode=team", "huddle", "", { hats: ["white", "black"], mode: "team" }],
  ["/6hats pricing", "huddle", "pricing", { size: 1 }],
  ["/huddle --prs --skip #12 14 the release", "prs", "the release", { prs: true, skip: [12, 14] }],
  ["/council --brainstorm --team", "think", "", { brainstorm: true, team: true }],
])("%j", (body, ...expected) => expect(read(body)).toEqual(expected));

test.each([
  ["/council cancel", "cancel"],
  ["/COUNCIL Cancel.\r\nSent from my phone", "cancel"],
  ["/council --help", "help"],
  ["/council stop", "hint"],
  ["/council cancel the plan?", undefined],
  ["/council\ncancel", undefined],
])("%j has the word %s", (body, word) => expect(readDirect(findCommand(body))?.name).toBe(word));

test.each([
  ["/council A or B? --debat", "Did you mean `--debate`?"],
  ["/council is it ok --seat reviewer,skeptic", "Did you mean `--seats`?"],
  ["/council --frobnicate", "There is no flag"],
  ["/council --base-url=x", "There is no flag `--base-url`"],
  ["/council --base-url https://a.example/v1?a=b", "There is no flag `--base-url`"],
  ["/council --debate —model=opus --max_tokens 5", "There is no flag `--model`"],
  ["/council --model opus --debate", "There is no flag `--model`"],
  ['/council --review.prompt="be kind"\nThanks', "There is no flag `--review.prompt`"],
  ["/huddle -m opus", "There is no flag `--m`"],
  ["/council --seats sceptic,reviewer", "Did you mean `skeptic`?"],
  ["/council --seats", "needs a value"],
  ["/council --seats reviewer", "two to five"],
  ["/huddle --size 14", "from 1 to 13"],
  ["/huddle --debate", "type `/council --debate`"],
  ["/council --hats red", "type `/huddle --hats white,black`"],
  ["/council --team --debate", "does not go with `/council --team`"],
  ["/council --solve --team", "`/council --brainstorm --team`"],
  ["/council --think --solve", "chooses the method itself"],
  ["/council --solve --unstick --analyze --decompose", "at most 3"],
  ["/6hats --mode team", "Solo has one seat"],
])("%s is told %s", (body, message) => expect(refusalOf(body)).toContain(message));

test("a topic is kept as typed, with flags before or after it", () => {
  const word = fc.stringMatching(/^[a-zé日][a-zé日'"#@$*_.,;()-]{0,8}$/u);
  const topic = fc.array(word, { minLength: 2, maxLength: 12 }).map((words) => words.join(" "));
  fc.assert(
    fc.property(topic, fc.constantFrom("\n", "\r\n", " ", "\t"), (text, gap) => {
      for (const body of [`/council --debate${gap}${text}`, `/council ${text}${gap}--debate`])
        expect(read(body)).toEqual(["council", text, { debate: true }]);
    }),
    { seed: 1 },
  );
});

test("anything after a command is read or refused with a reason", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(" --seats ", " --size", " —skip ", " --lenses ", '"', ",", "\n", " --constructor", "```", "<!--"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expect(read(`/council ${pieces.join("")}`)[0]).toBeTypeOf("string");
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});
