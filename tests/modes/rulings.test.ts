import { describe, expect, test } from "vitest";
import { AFTER, BEFORE, finding, numberedLines } from "../support/shop.ts";
import { bySeat, entries, keepsAll, OVERLOADED, ruling, seatOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
const COMMAND = "/council";
const CONFIG = "seats: [reviewer, skeptic, operator]";

/** Each named seat raises its findings, and the others none. The Reviewer is the deep one. */
const raise = (found) => (call) => {
  const findings = found[seatOf(call)] ?? [];
  return { input: { findings, stance: findings.length ? "fix first" : "ship" } };
};

/** A chair that keeps the finding with this text, and calls all others its duplicates. */
const keeps =
  (more = {}, text = "") =>
  (call) => {
    const all = entries(call, "finding");
    const idOf = (words) => all.find((entry) => entry.text.includes(words)).id;
    const kept = idOf(text);
    const own = typeof more === "function" ? more(idOf) : more;
    const rulingOn = ({ id }) => ruling(id, id === kept ? own : { ruling: "duplicate", same_as: kept });
    return { input: { rulings: all.map(rulingOn) } };
  };

async function review(found, chair, { config = "", ...options } = {}) {
  const answers = { submit_review: raise(found), submit_synthesis: chair };
  const world = await start({ config: `${CONFIG}\n${config}`, answers });
  const pull = world.pull(options);
  const { report } = await world.deliver(pull.comment(COMMAND));
  const again = async (command = `${COMMAND} --full`) => (await world.deliver(pull.comment(command))).report;
  return { ...world, pull, report, again, body: pull.reviews[0].body, thread: pull.threads[0]?.comments[0].body };
}

const concern = (more = {}) => finding({ severity: "concern", ...more });
const allOf = (...seats) => Object.fromEntries(seats.map((seat) => [seat, [concern()]]));

describe("folding", () => {
  test.each([
    [["Skeptic"], { worth: "must" }, undefined],
    [["Skeptic"], { worth: "should" }, "one seat"],
    [["Reviewer"], { worth: "should" }, undefined],
    [["Skeptic", "Operator"], { worth: "should" }, undefined],
    [["Reviewer", "Skeptic", "Operator"], { worth: "skip" }, "not worth a thread"],
    [["Skeptic"], { worth: "skip", severity: "blocker" }, undefined],
    [["Reviewer"], { ruling: "there before", severity: "blocker" }, "there before"],
  ])("found by %j and ruled %j, its fold is %s", async (seats, ruled, fold) => {
    const { report, pull, body } = await review(allOf(...seats), keeps({ severity: "concern", ...ruled }));
    expect(report.findings.map(({ folded }) => folded)).toEqual([fold]);
    expect(pull.threads).toHaveLength(fold ? 0 : 1);
    expect(/## Council: 1 (blocker|concern)/.test(body)).toBe(!fold);
    expect(body).toContain(`${seats.length} of 3 seats · id \`${report.findings[0].id}\``);
  });

  test("a deep seat's lone concern is folded when other deep seats missed it", async () => {
    const chair = keeps({ severity: "concern", worth: "should" });
    const { report } = await review(allOf("Reviewer"), chair, { config: "effort: thorough" });
    expect(report.findings[0].folded).toBe("one seat");
  });

  test.each([
    ["blocker", undefined],
    ["concern", "quote not found"],
  ])("a %s whose quote is nowhere goes to the chair, and its fold is %s", async (severity, fold) => {
    const found = { Reviewer: [finding({ severity, quote: "db.dropAll();" })] };
    const { report, calls, pull } = await review(found, keepsAll);
    expect(calls("submit_synthesis")[0].prompt).toContain("db.dropAll();");
    expect([report.findings[0].folded, pull.threads]).toEqual([fold, []]);
  });

  test("findings are ranked by severity, then by agreement", async () => {
    const shared = concern({ title: "Shared", line: 8, quote: "    } catch {}" });
    const found = { Reviewer: [concern({ title: "Lone" }), shared], Skeptic: [shared] };
    const { report } = await review(found, OVERLOADED);
    expect(report.findings.map(({ title }) => title)).toEqual(["Shared", "Lone"]);
  });
});

describe("a thread", () => {
  const loop = "  for (let attempt = 0; attempt < 3; attempt++) {";
  const keyLine = finding().quote;

  test("is one comment, with the best of the duplicates and what the chair could not see", async () => {
    const better = finding({
      problem: "New key.",
      fix: "Use the order's id.",
      replacement: "    const key = order.id;",
    });
    const chair = keeps(
      (idOf) => ({ fix_from: idOf("New key."), adds: "A timeout is enough.", unseen: "the gateway" }),
      "Each attempt",
    );
    const { pull, thread, report } = await review({ Reviewer: [finding()], Skeptic: [better] }, chair);
    expect(pull.threads[0].comments).toHaveLength(1);
    for (const words of [
      "Each attempt has a new key.",
      "**Chair adds:** A timeout is enough.",
      "rests on the gateway, which the chair could not see",
      "**Fix:** Use the order's id.\n\n```suggestion\n    const key = order.id;\n```",
      "Found by 2 of 3 seats, and checked in part by the chair",
      "**Skeptic** found this independently: New key.",
      `\`/council --dismiss ${report.findings[0].id} <why>\``,
    ])
      expect(thread).toContain(words);
  });

  test("has no suggestion that the chair saw and withheld", async () => {
    const found = { Reviewer: [finding({ replacement: "    const key = order.id;" })] };
    const { thread, calls } = await review(found, keeps({ fix_from: "" }));
    expect(calls("submit_synthesis")[0].prompt).toContain("<suggestion>\n    const key = order.id;");
    expect(thread).not.toContain("order.id");
  });

  test.each([
    ["loses its indentation", "const key = order.id;", false],
    ["repeats the line above", `${loop}\n    const key = order.id;`, false],
    [
      "repeats the lines below",
      "    const key = order.id;\n    try {\n      return await gateway.charge(order.total, key);",
      false,
    ],
    ["adds a line", `${keyLine}\n    log(key);`, true],
  ])("a suggestion that %s", async (_, replacement, isPosted) => {
    const { thread } = await review({ Reviewer: [finding({ replacement })] }, keepsAll);
    expect(thread.includes("```suggestion")).toBe(isPosted);
  });
});

describe("many findings", () => {
  const many = (length) =>
    Array.from({ length }, (_, index) =>
      finding({
        path: "a.js",
        line: index + 1,
        quote: `const line${index + 1} = `,
        title: `F${index}`,
        problem: "No.",
        fix: "",
      }),
    );
  const files = { "a.js": numberedLines(300) };

  test("the chair rules on each of 300", async () => {
    const found = { Reviewer: many(300).slice(0, 150), Skeptic: many(300).slice(150) };
    const { report } = await review(found, keepsAll, { files });
    expect(report.findings.filter(({ check }) => check)).toHaveLength(300);
  });

  test("one that the chair skips says so, and still counts", async () => {
    const { body } = await review({ Reviewer: many(31) }, { input: { rulings: [ruling("F1")] } }, { files });
    expect(body).toContain("## Council: 31 blockers");
    expect(body.match(/^\d+\. .*not checked by the chair/gm)).toHaveLength(30);
  });
});

describe("a finding that is raised again", () => {
  const repeats = (more) => ({ input: { rulings: [ruling("F1", { ruling: "duplicate", same_as: "E1", ...more })] } });

  test.each([
    [{ worth: "skip" }, undefined],
    [{ ruling: "there before" }, "there before"],
  ])("first ruled %j, its fold becomes %s", async (first, fold) => {
    const { answers, again } = await review(allOf("Reviewer"), keeps({ severity: "concern", ...first }));
    answers.submit_synthesis = repeats({ severity: "concern" });
    const { findings, earlier } = await again();
    expect([findings, earlier.map(({ folded }) => folded)]).toEqual([[], [fold]]);
  });

  test.each([
    ["concern", 0],
    ["blocker", 1],
  ])("as a %s, after a concern was dismissed, makes %i new findings", async (severity, made) => {
    const { answers, again, pull } = await review(allOf("Reviewer"), keepsAll);
    pull.resolve(pull.threads[0], "bob");
    answers.submit_synthesis = repeats({ severity });
    expect((await again()).findings).toHaveLength(made);
  });

  test("is new when it is another defect on the lines of a dismissed one", async () => {
    const { answers, again, pull } = await review({ Reviewer: [finding()] }, keepsAll);
    pull.resolve(pull.threads[0], "bob");
    answers.submit_review = raise({ Reviewer: [finding({ title: "`crypto` is not imported" })] });
    expect((await again()).standing.state).toBe("blocked");
  });

  test("by the seat that conceded it, takes that seat out of the tally", async () => {
    const { answers, again, pull, deliver } = await review(allOf("Reviewer"), keepsAll);
    answers.submit_reply = { input: { stand: "concedes" } };
    await deliver(pull.reply(pull.threads[0], "/council the gateway dedupes", "bob"));
    answers.submit_synthesis = repeats({ severity: "concern" });
    expect((await again()).outcome.tally).toBe(
      "2 say ship · Reviewer raised again what it had conceded, and is not counted",
    );
  });
});

describe("the outcome", () => {
  const dissenting = ({ outcome }) =>
    outcome.dissent.filter(({ words }) => /^\((ship|fix)/.test(words)).map(({ seat }) => seat);

  test.each([
    ["keep", ["Skeptic", "Operator"]],
    ["set aside", ["Reviewer"]],
  ])("when the chair rules %s on the minority's finding, the dissent is %j", async (ruled, seats) => {
    const { report } = await review({ Reviewer: [finding()] }, keeps({ ruling: ruled }));
    expect(dissenting(report)).toEqual(seats);
    expect(report.outcome.stands.map(({ stance }) => stance)).toEqual(["fix first", "ship", "ship"]);
  });

  test.each([
    [{ stance: "rethink" }, {}, /## Council: 3 say rethink/, true],
    [{ stance: "ship" }, { own_note: "The migration is missing." }, /## Council: a warning from the chair/, true],
    [{ stance: "ship" }, {}, /## Council: no findings/, false],
  ])("with no finding, seats that say %j and a chair that adds %j", async (seat, chair, heading, objects) => {
    const answers = { submit_review: { input: { findings: [], ...seat } }, submit_synthesis: { input: chair } };
    const { pull, deliver } = await start({ answers });
    const request = pull();
    const { report } = await deliver(request.comment(COMMAND));
    expect(request.reviews[0].body).toMatch(heading);
    expect(report.outcome.objects).toBe(objects);
  });

  test.each([
    [12, true],
    [2, false],
  ])("a change of %i files has a map: %s", async (length, isMapped) => {
    const files = Object.fromEntries(Array.from({ length }, (_, index) => [`src/f${index}.js`, "a\n"]));
    const { body } = await review({}, { input: { map: [{ where: "src/f0.js", what: "The new entry." }] } }, { files });
    expect(body.includes("1. `src/f0.js`: The new entry.")).toBe(isMapped);
  });
});

test("the chair shares the deep seat's cache, and gets what a seat looked up", async () => {
  const looks = { tools: [{ name: "search", input: { pattern: "Idempotency", path: "", at: "head" } }] };
  const finds = raise({ Reviewer: [finding()] });
  const seats = bySeat({ Reviewer: (call) => (call.turn === 0 ? looks : finds(call)), rest: finds });
  const { pull, deliver, calls } = await start({ config: CONFIG, answers: { submit_review: seats } });
  await deliver(pull({ files: AFTER }).comment(COMMAND));
  const [chair] = calls("submit_synthesis");
  expect(chair.prompt).toMatch(/<lookup[^\n]*\nsrc\/gateway.ts:2: charge/);
  expect(chair.usage.cache_read_input_tokens).toBeGreaterThan(0);
});

test("a change of a lockfile alone names it, and only the chair sits if a blocker is open", async () => {
  const lockfile = { "yarn.lock": "left-pad@1\n" };
  const { pull, deliver, model, repo } = await review({ Reviewer: [finding()] }, keepsAll);
  const before = model.calls.length;
  const alone = repo.pull({ title: "Bump", files: lockfile });
  await deliver(alone.comment(COMMAND));
  expect([...alone.reviews, ...alone.comments].at(-1).body).toMatch(/nothing to review\s+- `yarn.lock`: lockfile/);

  pull.push({ ...BEFORE, ...lockfile });
  expect((await deliver(pull.comment(COMMAND))).standing.state).toBe("blocked");
  expect(model.calls.slice(before).map(seatOf)).toEqual(["Chair"]);
});

describe("across pull requests", () => {
  test("a change that goes against a recorded decision gets a thread that links it", async () => {
    const answers = { submit_record: { input: { title: "Never retry a charge", reopen: ["The gateway dedupes."] } } };
    const world = await start({ answers });
    const issue = world.issue({ title: "Should charge retry the gateway?" });
    await world.deliver(issue.comment("/council --decided A charge never retries the gateway: one attempt per order."));
    world.answers.submit_review = raise({ Reviewer: [concern({ decision: `decision-${issue.number}` })] });
    const pull = world.pull();
    await world.deliver(pull.comment(COMMAND));
    expect(pull.threads[0].comments[0].body).toMatch(
      /Goes against a decision:\*\* \[Never retry a charge\][\s\S]*> A charge never retries[\s\S]*The gateway dedupes\./,
    );
  });

  test("only the chair sees a dismissal, and may fold the same concern with it", async () => {
    const { pull, deliver, report, answers, calls, repo } = await review(allOf("Reviewer"), keepsAll);
    await deliver(pull.comment(`/council --dismiss ${report.findings[0].id} Our gateway dedupes by order.`, "bob"));
    answers.submit_synthesis = (call) =>
      keeps({ ruling: "dismissed before", same_as: entries(call, "dismissal")[0].id, severity: "concern" })(call);
    const next = repo.pull({ title: "Retry again", files: { "src/charge.ts": `${AFTER["src/charge.ts"]}// again\n` } });
    await deliver(next.comment(COMMAND));
    expect(calls("submit_review").filter(({ text }) => text.includes("dedupes by order"))).toEqual([]);
    expect(next.threads).toEqual([]);
    expect(next.reviews[0].body).toMatch(/Dismissed before: 1 concern[\s\S]*> Our gateway dedupes by order\./);
  });
});
