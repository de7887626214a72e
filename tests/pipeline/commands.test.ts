import { expect, test } from "vitest";
import { Interrupted, stackOf } from "../../src/common/failure.ts";
import { connectGitHub } from "../../src/github/client.ts";
import { parseEvent } from "../../src/pipeline/1-parse-event.ts";
import { marker } from "../../src/state/records.ts";
import { answersOn, isStatus, OVERLOADED, seatOf, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();

test("someone without write access is told once, and no model is called", async () => {
  const { pull, deliver, model } = await start({ config: "thread: none" });
  const request = pull();
  for (const command of ["/council", "/huddle", "/council cancel"]) await deliver(request.comment(command, "visitor"));
  expect(answersOn(request)).toEqual([expect.stringContaining("Only people with write access")]);
  expect(model.calls).toEqual([]);
});

test("config can raise the access that commands need", async () => {
  const { pull, deliver, repo } = await start({ config: "permission: admin" });
  repo.permissions.bob = "admin";
  const request = pull();
  expect((await deliver(request.comment("/council"))).end).toBe("answered");
  expect((await deliver(request.comment("/council", "bob"))).end).toBe("verdict");
});

test.each([
  ["/council --debat", "", "Did you mean `--debate`?"],
  ["/council --stress", "", "type `/council --brainstorm --stress`"],
  ["/council --decided yes", "", "on the issue"],
  ["/council", "ignore: []\nmax_thread: 3", "Line 2: `max_thread` is not a setting. Did you mean `max_threads`?"],
])("%s with the config %j gets a correction and no model call", async (command, config, expected) => {
  const { pull, deliver, model } = await start({ config });
  const request = pull();
  await deliver(request.comment(command));
  expect(answersOn(request)).toEqual([expect.stringContaining(expected)]);
  expect(model.calls).toEqual([]);
});

test.each([
  ["/council stop", "`/council cancel`"],
  ["/council cancle", "`/council cancel`"],
  ["/council dismiss a3f9 it is fine", "`/council --dismiss ID [why]`"],
  ["/council --remeber Use cents.", "`/council --remember RULE`"],
])("%s gets a hint and no model call", async (command, expected) => {
  const { pull, deliver, model } = await start();
  const request = pull();
  await deliver(request.comment(command));
  expect([answersOn(request), model.calls]).toEqual([[expect.stringContaining(`Did you mean ${expected}?`)], []]);
});

test("a command in the summary of a submitted review runs, once", async () => {
  const { pull, deliver, calls } = await start();
  const event = pull().review("Looks fine to me.\n\n/council", "bob");
  expect([(await deliver(event)).end, (await deliver(event)).end]).toEqual(["verdict", "skipped"]);
  expect(calls("submit_synthesis")).toHaveLength(1);
});

test("a token that cannot write fails before any model call", async () => {
  const { pull, deliver, gh, model } = await start();
  const github = connectGitHub("acme/shop", { token: gh.readOnlyToken, baseUrl: gh.url });
  await expect(deliver(pull().comment("/council"), { github })).rejects.toMatchObject({ status: 403 });
  expect(model.calls).toEqual([]);
});

test("a marker in someone else's comment cancels nothing", async () => {
  const { pull, deliver, answers } = await start();
  const request = pull();
  const event = request.comment("/council");
  const { id } = parseEvent(event.name, event.payload);
  answers.submit_review = () =>
    void request.comment(`${marker(`forged-cancels-${id}`)}\n\nStopping the run.`, "visitor");
  expect((await deliver(event)).report.failure).toBeUndefined();
});

test("a bot's label starts nothing, then or on a push, even if the bot has write access", async () => {
  const { pull, deliver, model, repo } = await start();
  Object.assign(repo.permissions, { labeller: "write", "labeller[bot]": "write" });
  const request = pull();
  expect(await deliver(request.label("council", "labeller[bot]"))).toBeUndefined();
  await deliver(request.push({ "a.js": "one();\n" }));
  expect([model.calls, request.comments]).toEqual([[], []]);
});

test("an unexpected error in a run is handed on with its stack, and still answered", async () => {
  const { pull, deliver } = await start();
  const [request, errors] = [pull(), []];
  const model = () => null.reply;
  await deliver(request.comment("/council"), { model, onError: (error) => errors.push(error) });
  expect(errors.map(stackOf)).toEqual([expect.stringMatching(/^TypeError\n +at .*commands\.test\.ts/)]);
  expect(answersOn(request)).toEqual([expect.stringContaining("not reviewed")]);
});

test("help is short, and needs no model or status comment", async () => {
  const { issue, deliver, model } = await start();
  const thread = issue();
  await deliver(thread.comment("/council help\n\nThanks!"));
  expect(answersOn(thread)[0].replace(/<!--.*-->\n\n/, "")).toMatchSnapshot();
  expect([model.calls, thread.comments.filter(isStatus)]).toEqual([[], []]);
});

test("a locked conversation costs nothing", async () => {
  const { pull, deliver, model } = await start();
  const request = pull();
  const event = request.comment("/council");
  request.locked = true;
  expect(await deliver(event)).toMatchObject({ end: "failed", notice: expect.stringContaining("locked") });
  expect(model.calls).toEqual([]);
});

test("a topic in Japanese, after CRLF, is passed on and asked for in its language", async () => {
  const { issue, deliver, calls } = await start();
  await deliver(issue().comment("/council\r\nキューとcronのどちらが良いですか？"));
  expect(calls("submit_position")[0].text).toMatch(
    /Write in the language that the <topic> is written in[\s\S]*<topic>\nキューとcronのどちらが良いですか？\n<\/topic>/,
  );
});

test("a cancel by mail stops the run before its next phase, and what was said and spent is posted", async () => {
  const { pull, deliver, answers, calls, model } = await start();
  model.pace = { outputTokens: 10_000 };
  const request = pull();
  answers.submit_review = async (call) => {
    if (seatOf(call) !== "Reviewer") return;
    await expect.poll(() => statusOf(request)).toContain("convening");
    await deliver(
      request.comment("/council cancel\r\n\r\n-- \r\nBob\r\n\r\nOn Monday, Alice wrote:\r\n> /council", "bob"),
    );
  };
  await deliver(request.comment("/council"));
  expect([calls("submit_synthesis"), request.reviews]).toEqual([[], []]);
  expect(answersOn(request)).toEqual([
    expect.stringContaining("Stopping the run"),
    expect.stringMatching(/cancelled[\s\S]*\*\*Reviewer\*\*[\s\S]*\$0\.\d\d/),
  ]);

  await deliver(request.comment("/council cancel"));
  expect(answersOn(request).at(-1)).toContain("Nothing is running here.");
  answers.submit_review = undefined;
  expect((await deliver(request.comment("/council"))).report.failure).toBeUndefined();
});

test("the daily cap counts failed runs, and outlives the status comment", async () => {
  const { pull, deliver, model } = await start({
    config: "budget: { per_day: 0.9 }",
    answers: { submit_review: { stop: "max_tokens" } },
  });
  model.pace = { outputTokens: 15_000 };
  const request = pull();
  const command = "/council --seats reviewer,skeptic --deep reviewer";
  const results = [await deliver(request.comment(command)), await deliver(request.comment(command))];
  expect(results.map(({ end }) => end)).toEqual(["failed", "failed"]);
  request.comments.splice(request.comments.findIndex(isStatus), 1);
  for (let more = 0; more < 6; more++) results.push(await deliver(request.comment(command)));
  expect(results.at(-1).notice).toMatch(/of this conversation's \$0.90 a day is spent/);
  expect(model.calls.reduce((total, { cents }) => total + cents, 0)).toBeLessThanOrEqual(90);
});

test("a run that was killed counts at its cap, and the refusal says so", async () => {
  const { pull, deliver, answers } = await start({ config: "budget: { per_day: 5 }" });
  const request = pull();
  const kill = new AbortController();
  answers.submit_synthesis = async () => {
    await expect.poll(() => statusOf(request)).toContain("Council");
    kill.abort(new Interrupted());
  };
  await expect(deliver(request.comment("/council"), { signal: kill.signal })).rejects.toThrow(Interrupted);
  expect((await deliver(request.comment("/council"))).notice).toContain("counting 1 run that never ended");
});

test("the cap holds with calls in flight, and leaves room for the chair", async () => {
  const { issue, deliver, model, calls } = await start({ config: "budget: { per_run: 1.5 }" });
  model.pace = { outputTokens: 15_000 };
  const { report } = await deliver(issue().comment("/huddle --size 5"));
  expect(report.minutes.gaps[0].why).toContain("budget of $1.50");
  expect(calls("submit_summary")).toHaveLength(1);
  expect(model.calls.reduce((total, { cents }) => total + cents, 0)).toBeLessThanOrEqual(150);
});

test("a label runs its command, only for a person who may give commands", async () => {
  const { issue, pull, deliver, calls, model } = await start({
    config: "labels:\n  Security: /council --seats security,operator\n  huddle: off\n",
  });
  const [thread, request] = [issue(), pull()];
  for (const event of [
    thread.label("bug"),
    thread.label("huddle"),
    request.label("council", "visitor"),
    request.push({ "a.js": "1\n" }),
  ])
    await deliver(event);
  expect([model.calls, answersOn(thread), answersOn(request)]).toEqual([
    [],
    [],
    [expect.stringContaining("Only people with write access")],
  ]);
  await deliver(thread.label("security"));
  expect(calls("submit_position").map(seatOf).sort()).toEqual(["Operator", "Security Hawk"]);
  expect(answersOn(thread)).toHaveLength(1);
});

test("an automatic run that fails says so once for its commit", async () => {
  const { pull, deliver } = await start({ answers: { submit_review: OVERLOADED } });
  const request = pull();
  const event = request.label("council");
  for (const each of [event, event, request.ready()]) expect((await deliver(each)).end).toBe("failed");
  expect(answersOn(request)).toEqual([expect.stringContaining("not reviewed")]);
});
