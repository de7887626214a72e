import fc from "fast-check";
import { expect, test } from "vitest";
import { Cancelled } from "../../src/common/failure.ts";
import { gateOf } from "../support/gate.ts";
import { finding } from "../support/shop.ts";
import { isStatus, keepsAll, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();
const PATHS = ["a.js", "b.js"];
const BELOW = "below();";

/** One pull request, with seats and a chair that misbehave on cue, and a plain account of what really happened. */
async function openStory() {
  const world = await start({ config: "gate: blocker\nauto: true\nauto_reviews: 4\nbudget: { per_day: 1000 }" });
  const { repo, answers } = world;
  repo.commit("stack", { "below.js": `${BELOW}\n` });
  const pull = world.pull({ base: "stack", files: { "a.js": "line0();\n" } });
  const story = { ...world, pull, files: { "a.js": ["line0();"] }, versions: [], serial: 0, weather: "fair" };
  const truth = { read: new Set(), raised: new Set(), dismissed: new Set(), accepted: new Set() };
  let readers = new Map();
  let stop = new AbortController();

  answers.submit_review = ({ seat, text }) => {
    const isDown = story.weather === "all down" || (story.weather === "two down" && seat !== "Reviewer");
    if (isDown) return OVERLOADED;
    const shown = text.split("</already_reviewed>").at(-1);
    const findings = [];
    for (const [, path, body] of shown.matchAll(/<file path="([^"]+)"[^>]*>([\s\S]*?)<\/file>/g)) {
      for (const [, line, quote] of body.matchAll(/^(\d+) \+ (.*)/gm)) {
        readers.set(quote, new Set(readers.get(quote)).add(seat));
        // A bug is seen only once, so Council alone must remember it.
        if (seat !== "Reviewer" || !quote.startsWith("bug") || truth.raised.has(quote)) continue;
        truth.raised.add(quote);
        findings.push(finding({ path, line: Number(line), quote, title: quote }));
      }
    }
    return { input: { findings } };
  };
  // This chair calls every earlier finding fixed, whether or not it is.
  answers.submit_synthesis = (call) => {
    if (story.weather === "chair down") return OVERLOADED;
    if (story.weather === "cancel") {
      stop.abort(new Cancelled("The run was cancelled."));
      return { stall: true };
    }
    const earlier = [...call.text.matchAll(/<earlier_finding id="(E\d+)" path="([^"]+)"[^>]*>\n(.*)/g)];
    const fixed = earlier.map(([, id, path, quote]) => ({ id, path, quote, how: "Gone." }));
    return { input: { ...keepsAll(call).input, fixed } };
  };

  const revision = () => `${pull.head} ${pull.base}`;
  const lines = () => [...Object.values(story.files).flat(), ...(pull.base === "main" ? [BELOW] : [])];
  const openBugs = () => lines().filter((line) => truth.raised.has(line) && !truth.dismissed.has(line));

  async function play(event, { steered = false } = {}) {
    readers = new Map();
    stop = new AbortController();
    const result = await world.deliver(event, { signal: stop.signal });
    for (const [line, seats] of readers) if (seats.size >= 2 && !steered) truth.read.add(line);
    story.findings = result.standing?.findings ?? story.findings;
    story.weather = "fair";
    if (result.standing?.state === "passed" || gateOf(pull)?.state === "success") {
      const unread = truth.accepted.has(revision()) ? [] : lines().filter((line) => !truth.read.has(line));
      expect({ unread, open: openBugs() }).toEqual({ unread: [], open: [] });
    }
    return result;
  }

  function push(path, change) {
    story.versions.push({ head: pull.head, files: story.files });
    story.files = { ...story.files, [path]: change(story.files[path] ?? []) };
    const text = story.files[path].map((line) => `${line}\n`).join("");
    return play(pull.push({ [path]: text || "\n" }));
  }
  return Object.assign(story, { truth, play, push, revision });
}

const pick = (list, number) => list[number % list.length];

async function dismiss({ findings = [], pull, play, truth }, number, by) {
  const found = pick(findings, number);
  if (!found) return;
  if (by === "bob") truth.dismissed.add(found.quote);
  await play(pull.comment(`/council --dismiss ${found.id}`, by));
}

const MOVES = {
  "push a line": (story, number) => story.push(pick(PATHS, number), (lines) => [...lines, `line${++story.serial}();`]),
  "push a bug": (story, number) => story.push(pick(PATHS, number), (lines) => [`bug${++story.serial}();`, ...lines]),
  "remove a line": (story, number) => story.push(pick(PATHS, number), (lines) => lines.slice(1)),
  "force-push back"(story, number) {
    const version = pick(story.versions, number);
    if (!version) return;
    story.files = version.files;
    return story.play(story.pull.resetTo(version.head));
  },
  "change the base": ({ pull, play }) => play(pull.changeBase(pull.base === "main" ? "stack" : "main")),
  review: ({ pull, play }) => play(pull.comment("/council")),
  "steered review": ({ pull, play }) => play(pull.comment("/council --effort quick"), { steered: true }),
  help: ({ pull, play }) => play(pull.comment("/council help")),
  "bad weather"(story, number) {
    story.weather = pick(["all down", "two down", "chair down", "cancel"], number);
    return MOVES[pick(["push a bug", "push a line", "review"], number >> 2)](story, number);
  },
  async "fix a bug, then take the fix back"(story, number) {
    for (const move of ["push a bug", "remove a line"]) await MOVES[move](story, number);
    await MOVES["force-push back"](story, story.versions.length - 1);
  },
  async "steer the only review of a push"(story, number) {
    story.weather = "all down";
    await MOVES["push a line"](story, number);
    await MOVES["steered review"](story);
  },
  dismiss: (story, number) => dismiss(story, number, "bob"),
  "the author dismisses": (story, number) => dismiss(story, number, "alice"),
  accept({ pull, play, truth, revision }) {
    truth.accepted.add(revision());
    return play(pull.comment("/council --dismiss unread", "bob"));
  },
  "delete a comment"({ pull, play, truth }, number) {
    const ours = pull.comments.filter(({ body }) => body.startsWith("<!-- council"));
    const comment = pick(ours, number);
    if (comment) pull.deleteComment(comment);
    // Records that are gone cannot be remembered, so the seats must get the chance to find their bugs again.
    if (comment && isStatus(comment)) truth.raised.clear();
    return play(pull.comment("/council help"));
  },
  "edit a review"({ pull, play }, number) {
    const review = pick(pull.reviews, number);
    if (review) review.editor = "alice";
    return play(pull.comment("/council help"));
  },
};

const history = fc.array(fc.tuple(fc.constantFrom(...Object.keys(MOVES)), fc.nat(99)), {
  minLength: 8,
  maxLength: 12,
});

test("no history passes a change while a line of it is unread or a blocker open, and none is stuck", async () => {
  const property = fc.asyncProperty(history, async (moves) => {
    const story = await openStory();
    const { pull, play } = story;
    await play(pull.opened());
    for (const [name, number] of moves) await MOVES[name](story, number);

    await play(pull.comment("/council"));
    for (const index of story.findings.keys()) await dismiss(story, index, "bob");
    expect(gateOf(pull).state).toBe("success");
  });
  const { HISTORIES = 10, HISTORIES_SEED = 1 } = process.env;
  await fc.assert(property, { seed: Number(HISTORIES_SEED), numRuns: Number(HISTORIES), endOnFailure: true });
}, 0);
