import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { isEnterpriseServer, parseRemote } from "../../src/cli/remote.ts";
import { evaluate, lets } from "../../src/cli/setup/expression.ts";
import { misfitsOf } from "../../src/cli/setup/misfits.ts";
import { readWorkflow } from "../../src/cli/setup/read-workflow.ts";
import { workflowFor } from "../../src/cli/setup/workflow.ts";
import { parseConfig } from "../../src/config/parse.ts";
import { envFor } from "../stand-ins/model/credentials.ts";
import { ROOT } from "../support/processes.ts";
import { AFTER } from "../support/shop.ts";
import { useWorlds } from "../support/world.ts";
import { useCheckouts } from "./in-checkout.ts";

const start = useWorlds();
const inCheckout = useCheckouts();
const fileIn = (root, path) => readFileSync(join(root, ".github", path), "utf8");
const RELEASED = readFileSync(new URL("workflow-0.1.0.yml", import.meta.url), "utf8");

describe("init", () => {
  test("it writes a workflow and a valid config, and overwrites nothing", async () => {
    const { council, cwd, write } = await inCheckout();
    expect((await council(["init"])).stdout).toMatch(/gh secret set[\s\S]*merge[\s\S]*Comment \/council/);
    expect(parseConfig(fileIn(cwd, "council.yml"))).toEqual(parseConfig(""));
    expect(parse(fileIn(cwd, "workflows/council.yml")).jobs.council.concurrency.queue).toBe("max");
    write({ ".github/council.yml": "threads: none\n" });
    expect((await council(["init"])).stdout.match(/^Kept/gm)).toHaveLength(2);
    expect(await council(["init", "--gate"])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Add `gate: blocker`.*Delete .github\/workflows\/council.yml/),
    });
    expect(fileIn(cwd, "council.yml")).toBe("threads: none\n");
  });

  test("with a gate, every pull request and a cloud, on Enterprise Server", async () => {
    const { council, cwd, git } = await inCheckout();
    git("remote", "add", "origin", "git@git.acme.example:acme/shop.git");
    const args = ["init", "--auto", "--gate", "--provider", "bedrock"];
    expect((await council(args)).stdout).toMatch(/AWS_ROLE_ARN, AWS_REGION\n[\s\S]*require the status/);
    expect(parseConfig(fileIn(cwd, "council.yml"))).toEqual(parseConfig("auto: true\ngate: blocker"));
    const { permissions, jobs } = parse(fileIn(cwd, "workflows/council.yml"));
    expect(permissions).toMatchObject({ statuses: "write", "id-token": "write" });
    expect(Object.keys(jobs.council.concurrency)).toEqual(["group"]);
    expect(jobs.council.steps[1].with).toEqual({ provider: "bedrock" });
    expect((await council(args)).code).toBe(0);
  });

  test("its workflow fits a config that is already there", async () => {
    const { council, cwd } = await inCheckout({ ".github/council.yaml": "gate: concern\n" });
    await council(["init"]);
    expect(fileIn(cwd, "workflows/council.yml")).toBe(workflowFor({ gate: true }));
  });

  test("it says what such a config needs that it cannot write", async () => {
    const config = "labels: { risky: /council --debate }\n";
    const { council } = await inCheckout({ ".github/council.yml": config });
    expect((await council(["init"])).stdout).toMatch(/Change the workflow.*the label `risky`\.\n.*`council doctor`/);
  });

  test.each([
    ["auto: all", "`auto` is not valid (write true or false, or put settings such as `paths` under it)."],
    ["auto: { path: src }", "Did you mean `paths`?"],
    ["seats: reviewer", "`seats` is not valid (name two to five personas)."],
  ])("it writes nothing beside the config %s, and says why", async (config, why) => {
    const { council, git } = await inCheckout({ ".github/council.yml": config });
    expect(await council(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
    expect(git("status", "--porcelain")).toBe("");
  });

  test.each([
    ["https://github.com/acme/shop.git", false],
    ["https://alice@github.com/acme/shop/", false],
    ["ssh://git@ssh.github.com:443/acme/shop.git", false],
    ["git@github.com-work:acme/shop.git", false],
    ["work:acme/shop", false],
    ["https://acme.ghe.com/acme/shop", false],
    ["/srv/git.backup/acme/shop", false],
    ["https://github.acme.example/acme/shop", true],
    ["ssh://git@git.acme.example:2222/acme/shop.git", true],
  ])("%s is Enterprise Server: %s", (url, expected) => {
    expect(parseRemote(url).repository).toBe("acme/shop");
    expect(isEnterpriseServer(parseRemote(url))).toBe(expected);
  });
});

describe("the workflow, by GitHub's own evaluator", () => {
  const contextOf = ({ name, payload }) => ({ event_name: name, event: payload, repository: "acme/shop", run_id: 7 });

  function starts(wishes, event) {
    const { on, jobs } = parse(workflowFor(wishes));
    return !!on[event.name]?.types.includes(event.payload.action) && lets(jobs.council.if, contextOf(event));
  }

  test("a runner starts only for what can ask something of Council", async () => {
    const { repo, pull: open, issue } = await start();
    repo.commit("next", { "next.js": "next();\n" });
    const [pull, labelled] = [open(), open()];
    const newBase = open().changeBase("next");
    const newTitle = { ...newBase, payload: { ...newBase.payload, changes: { title: { from: "Old" } } } };
    const events = {
      command: pull.comment("/council"),
      summary: pull.review("/huddle"),
      label: labelled.label("council"),
      "label on an issue": issue().label("huddle"),
      "labelled push": labelled.push({ "a.js": "a();\n" }),
      talk: pull.comment("Looks good"),
      approval: pull.review("", "bob", "APPROVE"),
      bot: pull.comment("/council", "helper[bot]"),
      "other label": labelled.label("bug"),
      opened: pull.opened(),
      push: pull.push({ "a.js": "a();\n" }),
      newBase,
      newTitle,
      queued: repo.mergeGroup([pull]),
      closed: pull.close(),
    };
    const started = (wishes) => Object.keys(events).filter((name) => starts(wishes, events[name]));
    const always = ["command", "summary", "label", "label on an issue", "labelled push"];
    expect(started({})).toEqual(always);
    expect(started({ auto: true })).toEqual([...always, "opened", "push", "newBase", "closed"]);
    expect(started({ gate: true })).toEqual([...always, "opened", "push", "newBase", "queued", "closed"]);
  });

  test("a conversation has one queue, and a cancel and a merge group wait in none of them", async () => {
    const { repo, pull: open } = await start();
    const pull = open();
    const { group } = parse(workflowFor({ gate: true })).jobs.council.concurrency;
    const groupOf = (event) => group.replace(/\$\{\{(.*?)\}\}/gs, (_, inner) => evaluate(inner, contextOf(event)));
    const queued = repo.mergeGroup([pull]);
    const events = [
      pull.comment("/council"),
      pull.review("/council"),
      pull.comment("/council cancel\r\nThanks"),
      queued,
    ];
    expect(events.map(groupOf)).toEqual([
      `council-${pull.number}-queue`,
      `council-${pull.number}-queue`,
      `council-${pull.number}-7`,
      `council-${queued.payload.merge_group.head_sha}-queue`,
    ]);
  });

  test("the sign-in is skipped where there is no token for it", async () => {
    const { repo, pull: open } = await start();
    const [own, fork] = [open(), open({ fork: true })];
    const [signIn] = parse(workflowFor({ gate: true, provider: "vertex" })).jobs.council.steps;
    const signsIn = (event) => lets(signIn.if, contextOf(event));
    expect([own.opened(), fork.comment("/council")].map(signsIn)).toEqual([true, true]);
    const without = [
      fork.opened(),
      fork.review("/council"),
      own.push({ a: "a" }, "dependabot[bot]"),
      repo.mergeGroup([own]),
    ];
    expect(without.map(signsIn)).toEqual([false, false, false, false]);
  });
});

describe("doctor", () => {
  const misfits = (workflow, config) => misfitsOf(readWorkflow(workflow), parseConfig(config)).join("\n");
  const gated = workflowFor({ gate: true });

  test.each([
    ["the workflow of 0.1.0", RELEASED, ""],
    ["our own", fileIn(ROOT, "workflows/council.yml"), fileIn(ROOT, "council.yml")],
    ["auto", workflowFor({ auto: true }), "auto: true"],
    ["a gate on Foundry", workflowFor({ gate: true, provider: "foundry" }), "gate: concern"],
    ["an `if` that only GitHub can judge", gated.replace("if: >-", "if: >-\n      vars.ON &&"), "gate: blocker"],
  ])("%s fits", (_, workflow, config) => expect(misfits(workflow, config)).toBe(""));

  test.each([
    [
      /statuses: write[\s\S]*types opened, edited, closed[\s\S]*`merge_group`[\s\S]*no label, and a merge group/,
      RELEASED,
      "gate: blocker",
    ],
    [
      /^The job's `if` must let through a pull request with no label\.$/,
      RELEASED.replace("[labeled, s", "[opened, edited, closed, labeled, s"),
      "auto: true",
    ],
    [/let through the label `risky`/, RELEASED, "labels: { risky: /council --debate }"],
    [/until the config has `gate: blocker`/, gated, "auto: true"],
    [/until the config has `auto: true`/, workflowFor({ auto: true }), ""],
    [/Rename the job/, gated.replace("    runs-on", "    name: council/review\n    runs-on"), "gate: blocker"],
    [/add id-token: write/, workflowFor({ provider: "vertex" }).replace(", id-token: write", ""), ""],
    [/the input `openai-api-key`/, RELEASED, "personas: { skeptic: { model: openai/gpt } }"],
  ])("it says %s", (expected, workflow, config) => expect(misfits(workflow, config)).toMatch(expected));

  test("it passes a good set-up, and says how to mend each part of a bad one", async () => {
    const { council, git, write, model } = await inCheckout();
    git("remote", "add", "origin", "git@github.com:acme/shop.git");
    await council(["init", "--auto", "--gate"]);
    expect(await council(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^(ok .*\n){6}$/) });

    model.models.delete("claude-opus-5-6");
    git("remote", "set-url", "origin", "https://github.com/acme/gone");
    write({
      ".github/council.yml": "treads: all\n",
      ".github/workflows/council.yml": "jobs: { a: { steps: [{ with: { anthropic-api-key: x } }] } }",
    });
    const { code, stdout } = await council(["doctor"]);
    expect([code, model.calls]).toEqual([1, []]);
    expect(stdout).toMatch(
      /Did you mean `threads`[\s\S]*claude-opus-5-6 is not available[\s\S]*cannot read acme\/gone[\s\S]*add contents: read, issues: write/,
    );
  });

  test("--live sends each model the very tools that a review declares", async () => {
    const { council, write, model, calls } = await inCheckout();
    write(AFTER);
    await council();
    const declared = calls("submit_review")[0].body.tools;

    const { stdout } = await council(["doctor", "--live"]);
    expect(stdout.match(/^ok +Model: .* called the right one/gm)).toHaveLength(3);
    for (const { body } of calls("submit_check")) expect(body.tools.slice(0, -1)).toEqual(declared);

    model.models.delete("claude-opus-5-6");
    expect((await council(["doctor", "--live"])).stdout).toMatch(/FAIL +Model: .*claude-opus-5-6/);
  });

  test("it checks the models on the workflow's provider", async () => {
    const { council } = await inCheckout();
    await council(["init", "--provider", "vertex"]);
    expect((await council(["doctor"])).stdout).toMatch(
      /FAIL +Model: there is no region for Vertex\.\n +Set `CLOUD_ML_REGION`/,
    );
  });

  test("it says that a review in the terminal does not follow the workflow to its cloud", async () => {
    const { council, model } = await inCheckout();
    await council(["init", "--provider", "bedrock"]);
    const env = { ...envFor(model.url, "bedrock"), COUNCIL_PROVIDER: "" };
    expect((await council(["doctor"], { env })).stdout).toMatch(/^note .* set COUNCIL_PROVIDER=bedrock/m);
    expect((await council(["doctor"], { env: envFor(model.url, "bedrock") })).stdout).not.toMatch(/^note/m);
  });
});
