import { structuredPatch } from "diff";
import { startApp } from "../../tests/support/app.ts";
import { makeCheckout } from "../../tests/support/checkout.ts";
import { plausible } from "../../tests/support/plausible.ts";
import { runAction, runCli, runProgram } from "../../tests/support/processes.ts";
import { treeChange } from "../stage.ts";
import { CHANGES, expectSuccess, median, type Row, startSetting, treesOf, WITH_MEMORY } from "./setting.ts";

const RUNS = 5;
/** Times the floor, and megabytes. */
const GOALS = { express: [4, 140], axios: [4, 140], undici: [7], ws: [4], fastify: [4], eslint: [7] };
const FLOOR =
  "for (const _ of [1, 2]) await (await fetch(process.argv[1], { headers: { authorization: 'token t' } })).text()";

async function elapsed(work) {
  const startedAt = Date.now();
  await work();
  return Date.now() - startedAt;
}

/** From the start of `way` until GitHub has answered the request that posts the review. */
async function review({ gh, model, pull }, way) {
  const request = pull();
  const event = request.comment("/council");
  gh.requests.length = 0;
  model.calls.length = 0;
  const startedAt = Date.now();
  const megabytes = await way(event, request);
  const posted = gh.requests.find(({ operation }) => /SubmitPullRequestReview|create-review$/.test(operation));
  if (request.threads.length === 0) throw new Error("No review with threads was posted.");
  return { ms: posted.endedAt - startedAt, requests: gh.requests.length, megabytes };
}

async function typical(setting, way, runs = RUNS) {
  await review(setting, way); // Fills the stand-in's cache of git results.
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await review(setting, way));
  const of = (key) => results.map((result) => result[key]);
  return { ms: median(of("ms")), requests: Math.max(...of("requests")), megabytes: median(of("megabytes")) };
}

/** As real seats do, each first searches at both commits and reads a file. */
function lookingAround({ after }) {
  const searches = ["head", "base"].map((at) => ({ name: "search", input: { pattern: "timeout\\b", path: "", at } }));
  const read = { name: "read_file", input: { path: Object.keys(after)[0], from_line: 1, to_line: 80, at: "head" } };
  return (call) => (call.turn || call.seat === "Chair" ? plausible(call) : { tools: [...searches, read] });
}

const action = (setting) => async (event) => expectSuccess(await runAction(setting, event, { env: WITH_MEMORY }));

/** The share of added lines, by an independent diff, that are in no request to the model. Source maps aside. */
function unreadShare({ before, after }, calls) {
  const shown = new Set(calls.flatMap(({ text }) => text.match(/(?<=^\d+ [+ ] ).{0,200}/gm) ?? []));
  const added = Object.entries(after).flatMap(([path, text]) =>
    path.endsWith(".map") || Object.values(before).includes(text)
      ? []
      : structuredPatch("", "", before[path] ?? "", text).hunks.flatMap(({ lines }) =>
          lines.filter((line) => line[0] === "+"),
        ),
  );
  return (100 * added.filter((line) => !shown.has(line.slice(1, 201))).length) / added.length;
}

async function inCheckout(setting, { before, after }) {
  const checkout = makeCheckout(before);
  checkout.git("switch", "--create", "change");
  checkout.commit(treeChange(before, after));
  const times = [];
  for (let run = 0; run < RUNS; run++)
    times.push(await elapsed(async () => expectSuccess(await runCli(setting, [], { cwd: checkout.cwd }))));
  checkout.remove();
  return median(times);
}

export async function speedRows(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of Object.keys(CHANGES)) {
    const trees = await treesOf(name);
    const setting = await startSetting(trees);
    const floors = [];
    for (let run = 0; run < RUNS; run++)
      floors.push(
        await elapsed(() =>
          runProgram(process.execPath, ["--input-type=module", "-e", FLOOR, `${setting.gh.url}/repos/bench/repo`]),
        ),
      );
    const floor = median(floors);
    const timed = (way, ms, goal = undefined) => ({
      name: `${name}: ${way}`,
      measured: ms / floor,
      unit: "× floor",
      goal,
      note: `${ms} ms; floor ${floor} ms`,
    });

    const [times, megabytes] = GOALS[name] ?? [];
    const ran = await typical(setting, action(setting));
    const files = new Set(setting.model.calls.flatMap(({ text }) => text.match(/<file path="[^"]+"/g) ?? [])).size;
    rows.push(
      timed("Action", ran.ms, times),
      { name: `${name}: Action's requests`, measured: ran.requests, unit: "", goal: times && 25 },
      { name: `${name}: Action's memory`, measured: ran.megabytes, unit: "MB", goal: megabytes },
      {
        name: `${name}: added lines not read`,
        measured: unreadShare(trees, setting.model.calls),
        unit: "%",
        goal: times && 0,
        note: `${files} files read`,
      },
    );

    const asBefore = setting.model.answer;
    setting.model.answer = lookingAround(trees);
    const looking = await typical(setting, action(setting));
    setting.model.answer = asBefore;
    rows.push(timed("Action, with seats that search and read", looking.ms));

    const app = await startApp(setting);
    const served = await typical(setting, (event) => app.deliver(event).then(() => app.idle()));
    await app.stop();
    const posted = await typical(setting, async (_, { url }) =>
      expectSuccess(await runCli(setting, ["--on", url, "--post"])),
    );
    rows.push(
      timed("App", served.ms, ran.ms / floor),
      timed("CLI with --post", posted.ms),
      timed("CLI in a checkout", await inCheckout(setting, trees)),
    );
    await setting.close();
  }
  return rows;
}

export async function scaleRows(): Promise<Row[]> {
  const trees = await treesOf("undici");
  const results = [];
  for (const copies of [1, 10]) {
    const copied = (tree) =>
      Object.fromEntries(
        Array.from({ length: copies }, (_, copy) =>
          Object.entries(tree).map(([path, text]) => [`copy${copy}/${path}`, text]),
        ).flat(),
      );
    const setting = await startSetting(
      { before: copied(trees.before), after: copied(trees.after) },
      { config: "budget: { per_run: 100, per_day: 100 }" },
    );
    results.push(await typical(setting, action(setting), 1));
    if (unreadShare(trees, setting.model.calls) > 0) throw new Error("Part of the change was not read.");
    await setting.close();
  }
  const [one, ten] = results;
  return [
    { name: "undici ten times over: time", measured: ten.ms / one.ms, unit: "×", goal: 10, note: `${ten.ms} ms` },
    {
      name: "undici ten times over: memory",
      measured: ten.megabytes / one.megabytes,
      unit: "×",
      goal: 10,
      note: `${Math.round(ten.megabytes)} MB`,
    },
  ];
}
