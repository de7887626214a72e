import { expect, test } from "vitest";
import { finding, numberedLines } from "../support/shop.ts";
import {
  answersOn,
  bySeat,
  entries,
  GITHUB_SECRET,
  isStatus,
  keepsAll,
  OVERLOADED,
  reviewerFinds,
  ruling,
  seatOf,
  statusOf,
  useWorlds,
} from "../support/world.ts";

const start = useWorlds();

async function publish(
  findings,
  { intercept = undefined, pull = {}, answers = {}, command = "/council", ...options } = {},
) {
  const world = await start({
    answers: { submit_review: reviewerFinds(...findings), submit_synthesis: keepsAll, ...answers },
    ...options,
  });
  const request = world.pull(pull);
  if (intercept) world.gh.intercept((each) => intercept(each, request));
  const event = request.comment(command);
  const result = await world.deliver(event);
  return {
    ...world,
    pull: request,
    event,
    result,
    body: request.reviews[0]?.body,
    mail: world.gh.notifications.map(({ kind }) => kind),
  };
}

const once = (test, reply) => {
  let done = false;
  return (request) => {
    if (done || !test(request)) return undefined;
    done = true;
    return reply;
  };
};
const is =
  (name) =>
  ({ operation }) =>
    operation === name;

test("one review, whose thread has the other voices folded into its first comment", async () => {
  const seats = (call) => ({
    input: {
      findings:
        seatOf(call) === "Operator"
          ? []
          : [
              finding({
                problem: `${seatOf(call) === "Skeptic" ? "A timeout is not a failure" : "Each attempt has a new key"}.`,
              }),
            ],
      stance: seatOf(call) === "Operator" ? "ship" : "fix first",
      position: "A slow success is charged again.",
      reasons: ["The key is in the loop."],
      risks: [],
    },
  });
  const chair = (call) => {
    const [kept, twin] = entries(call, "finding")
      .sort((a, b) => a.text.localeCompare(b.text))
      .reverse();
    const options = [
      { option: "Keep the retry", gains: "Seconds", gives_up: "Load" },
      { option: "Use the queue", gains: "One | way", gives_up: "Minutes" },
    ];
    return {
      input: {
        rulings: [ruling(kept.id), ruling(twin.id, { ruling: "duplicate", same_as: kept.id })],
        agreed: "Timeouts lose orders.",
        split: "Where to retry.",
        crux: "Does the queue redeliver?",
        options,
        question: "Which way?",
      },
    };
  };
  const { pull, body, mail } = await publish([], {
    answers: { submit_review: seats, submit_synthesis: chair },
    pull: { files: { "src/charge.ts": "retry(() => {\n    const key = crypto.randomUUID();\n});\n" } },
  });
  const stable = (text) =>
    text
      .replace(/<!--.*-->\n\n/, "")
      .replace(/[0-9a-f]{40}/, "COMMIT")
      .replace(/`[0-9a-f]{7}`/, "`commit`")
      .replace(/\d+ s · [^·]+/, "time · cost ");
  expect(
    [body, ...pull.threads[0].comments.map((comment) => comment.body)].map(stable).join("\n\n=====\n\n"),
  ).toMatchSnapshot();
  expect(mail).toEqual(["comment", "review"]);
  expect(pull.comments[0].reactions).toMatchObject([{ content: "eyes" }]);
  expect(statusOf(pull)).toMatch(/-->\n\n\*\*Council:\*\* \[1 blocker\]\(.*\) at `\w+` · .* spent here so far$/);
});

test("a clean change gets one line, with the positions folded", async () => {
  const { body, gh } = await publish([]);
  expect(body).toMatch(
    /## Council: no findings\n\n3 say ship · read 1 file at `\w+`\n\n<details><summary>Positions and dissent/,
  );
  expect(gh.requests.filter(is("pulls/create-review"))).toHaveLength(1);
});

test("findings outside the hunks or across two go to the body with a link, and others stay inline", async () => {
  const before = numberedLines(40);
  const pull = { files: { "a.js": before.replace("= 2;", "= -2;").replace("= 12;", "= -12;") } };
  const at = (line, count, title) =>
    finding({
      path: "a.js",
      line,
      title,
      quote: pull.files["a.js"]
        .split("\n")
        .slice(line - 1, line - 1 + count)
        .join("\n"),
    });
  const seen = await publish([at(2, 2, "Inside"), at(30, 1, "Outside"), at(5, 5, "Across")], {
    files: { "a.js": before },
    pull,
  });
  expect(seen.pull.threads).toMatchObject([{ startLine: 2, line: 3 }]);
  expect(seen.body).toMatch(/\[Outside\]\(.*\/blob\/\w{40}\/a.js#L30-L30\)/);
  expect(seen.body).toMatch(/\[Across\]\(.*#L5-L9\)/);
});

const line = "    const key = crypto.randomUUID();";
test.each([
  [
    "is byte-exact",
    { replacement: '    const key = need("@types/node", `#12`); // ```' },
    '````suggestion\n    const key = need("@types/node", `#12`); // ```\n````',
  ],
  ["is left out when it changes nothing", { replacement: line }, undefined],
  [
    "is left out when the quote is part of a line",
    { quote: "crypto.randomUUID()", replacement: "order.id" },
    undefined,
  ],
  ["is left out when the quote lost its indentation", { quote: line.trim(), replacement: "const key = 1;" }, undefined],
  ["is left out when it holds a secret", { replacement: `    const key = "${GITHUB_SECRET}";` }, undefined],
])("a suggestion %s", async (_, more, expected) => {
  const { pull } = await publish([finding(more)]);
  expect(/(`{3,})suggestion[\s\S]*?\n\1/.exec(pull.threads[0].comments[0].body)?.[0]).toBe(expected);
});

test.each([
  ["", 10, 2],
  ["threads: blockers", 2, 2],
  ["threads: none", 0, 0],
  ["max_threads: 1", 1, 1],
])("with the config %j, %i threads open, the worst first, and nothing is lost", async (config, threads, blockers) => {
  const severityOf = (number) => (number === 1 ? "nit" : number > 12 ? "blocker" : "concern");
  const findings = Array.from({ length: 14 }, (_, index) =>
    finding({
      path: "a.js",
      line: index + 1,
      quote: `const line${index + 1} = `,
      severity: severityOf(index + 1),
      title: `Fault ${index + 1}.`,
    }),
  );
  const { pull, body } = await publish(findings, { config, pull: { files: { "a.js": numberedLines(14) } } });
  expect(pull.threads).toHaveLength(threads);
  expect(pull.threads.filter(({ line }) => line > 12)).toHaveLength(blockers);
  expect(body).toContain("## Council: 2 blockers, 11 concerns, 1 nit");
  const [findingsPart] = body.split("### Positions");
  expect(new Set(findingsPart.match(/Fault \d+/g)).size).toBe(14);
  expect(findingsPart.match(/Each attempt has a new key/g)).toHaveLength(14 - threads);
});

test("a finding that the chair sets aside goes to the dissent, and its seat's stance is marked", async () => {
  const chair = { input: { rulings: [ruling("F1", { ruling: "set aside", reason: "The gateway dedupes." })] } };
  const { pull, body } = await publish([finding()], { answers: { submit_synthesis: chair } });
  expect(pull.threads).toEqual([]);
  expect(body).toContain("1 says fix first · Reviewer's findings were all set aside");
  expect(body).toContain("A retry charges twice (`src/charge.ts:5`). *Set aside:* The gateway dedupes.");
});

test("answers of 30,000 characters are split cleanly, and nothing is lost", async () => {
  const long = (seat) => Array.from({ length: 3000 }, (_, index) => `${seat[0]}word${index}`).join(" ");
  const { pull } = await publish([], {
    answers: { submit_review: (call) => ({ input: { findings: [], reasons: [long(seatOf(call))] } }) },
  });
  const bodies = [pull.reviews[0].body, ...answersOn(pull)];
  expect(bodies.length).toBeGreaterThan(1);
  expect(
    bodies
      .join()
      .replaceAll("\n", "")
      .match(/[A-Z]word\d+/g),
  ).toHaveLength(9000);
  for (const body of bodies) expect(body.match(/^<details>/gm)?.length).toBe(body.match(/^<\/details>/gm)?.length);
});

/** Only a voice that disagrees gets a reply of its own, and only replies need a pending review. */
const DEBATED = {
  command: "/council --debate",
  answers: { submit_rebuttal: { input: { on_findings: [{ id: "F1", reply: "The gateway dedupes." }] } } },
};

test("a pending review that falls back says why in the log", async () => {
  const intercept = once(is("AddPullRequestReviewThreadReply"), { status: 403, body: { message: "No drafts here" } });
  const { pull, warnings } = await publish([finding()], { intercept, ...DEBATED });
  expect(warnings).toEqual([expect.stringMatching(/pending review failed.*No drafts here/)]);
  expect(pull.threads[0].comments[0].body).toContain("The gateway dedupes.");
});

test.each([
  "issues/create-comment",
  "AddPullRequestReview",
  "AddPullRequestReviewThread",
  "AddPullRequestReviewThreadReply",
  "SubmitPullRequestReview",
])("a 502 from %s, before or after it took effect, and a second delivery, give one verdict", async (operation) => {
  for (const after of [true, false]) {
    const { pull, deliver, event, model, mail, gh } = await publish([finding()], {
      intercept: once(is(operation), { status: 502, after }),
      ...DEBATED,
    });
    expect((await deliver(event)).end).toBe("skipped");
    expect([mail, pull.reviews.length, pull.threads.length, model.calls.length]).toEqual([
      ["comment", "review"],
      1,
      1,
      7,
    ]);
    expect(gh.requests.some(is(operation))).toBe(true);
    expect(pull.threads[0].comments.map(({ body }) => body).join()).toContain("**Chair** checked: Traced it.");
  }
});

test("a dropped socket after the REST review gives one review", async () => {
  const { pull } = await publish([], { intercept: once(is("pulls/create-review"), { drop: true, after: true }) });
  expect(pull.reviews).toHaveLength(1);
});

test("when GitHub refuses the anchors, the findings move into the body", async () => {
  const intercept = ({ operation, body }) =>
    operation === "AddPullRequestReviewThread" || body?.comments?.length ? { status: 422 } : undefined;
  const { pull, body } = await publish([finding()], { intercept });
  expect([pull.reviews.length, pull.threads.length]).toEqual([1, 0]);
  expect(body).toMatch(/\*\*Blocker\*\*.*A retry charges twice.*\n\nEach attempt has a new key/);
});

test("after a force-push during the run, the verdict still arrives and names the commit that was read", async () => {
  const world = await start({ answers: { submit_review: reviewerFinds(finding()) } });
  const pull = world.pull();
  const read = pull.head;
  world.answers.submit_synthesis = () => void pull.forcePush({ "other.js": "1\n" });
  await world.deliver(pull.comment("/council"));
  expect([...pull.reviews.map(({ body }) => body), ...answersOn(pull)]).toEqual([
    expect.stringMatching(new RegExp(`${read.slice(0, 7)}[\\s\\S]*A retry charges twice`)),
  ]);
});

test.each([403, 429])("a %i with retry-after is waited out, and no call is repeated", async (status) => {
  const { gh, pull, model } = await publish([], {
    intercept: once(is("pulls/create-review"), { status, headers: { "retry-after": "1" } }),
  });
  const [refused, accepted] = gh.requests.filter(is("pulls/create-review"));
  expect(accepted.at - refused.at).toBeGreaterThanOrEqual(990);
  expect([pull.reviews.length, model.calls.length]).toEqual([1, 4]);
});

test("a reaction and a status comment that fail do not stop the verdict", async () => {
  const { result, warnings } = await publish([], {
    intercept: ({ operation }) => (/^(reactions|issues)\//.test(operation) ? { status: 422 } : undefined),
  });
  expect([result.end, warnings.length]).toEqual(["verdict", 2]);
});

test("a second run that finds the same thing opens no second thread, and collapses the first review", async () => {
  const { pull, deliver, answers } = await publish([finding()]);
  await deliver(pull.comment("/huddle --size 1 --hats red"));
  await deliver(pull.comment("/council is it fast?"));
  answers.submit_synthesis = OVERLOADED;
  answers.submit_review = bySeat({ rest: { input: { findings: [finding({ title: "Other words" })] } } });
  const { blockers } = await deliver(pull.comment("/council"));
  expect([pull.threads.length, blockers]).toEqual([1, 1]);
  expect(pull.reviews.map(({ minimized }) => !!minimized)).toEqual([true, false, false, false]);
  expect(pull.comments.filter(isStatus)).toHaveLength(1);
});
