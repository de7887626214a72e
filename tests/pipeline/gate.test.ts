import { describe, expect, test } from "vitest";
import { finds, gateOf, withFinding } from "../support/gate.ts";
import { finding } from "../support/shop.ts";
import { answersOn, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();
const states = ({ repo, head }) => repo.statuses(head).map(({ state }) => state);

async function gated(config = "gate: blocker", pullOptions = {}, ...found) {
  const world = await start({ config, answers: finds(...found) });
  return { ...world, open: world.pull, pull: world.pull(pullOptions) };
}

describe("the gate", () => {
  test.each([
    ["blocker", [], ["pending", "success"]],
    ["blocker", [finding()], ["pending", "failure"]],
    ["blocker", [finding({ severity: "concern" })], ["pending", "success"]],
    ["concern", [finding({ severity: "concern" })], ["pending", "failure"]],
    ["off", [finding()], []],
  ])("at %s, with %j, writes %j", async (level, found, expected) => {
    const { pull, deliver } = await gated(`gate: ${level}`, { fork: true }, ...found);
    const { url } = await deliver(pull.comment("/council"));
    expect(states(pull)).toEqual(expected);
    if (expected.length) expect(gateOf(pull)).toMatchObject({ context: "council/review", target_url: url });
  });

  test("costs a review two requests", async () => {
    const requests = async (config) => {
      const { pull, deliver, gh } = await gated(config, {}, finding());
      await deliver(pull.comment("/council"));
      return gh.requests.length;
    };
    expect((await requests("gate: blocker")) - (await requests("gate: off"))).toBe(2);
  });

  test("waits, saying what to type, and is an error when the review fails", async () => {
    const { pull, deliver, answers, model } = await gated();
    for (const event of [pull.opened(), pull.ready()]) await deliver(event);
    expect([states(pull), gateOf(pull).description, model.calls]).toEqual([
      ["pending"],
      expect.stringContaining("comment /council"),
      [],
    ]);
    answers.submit_review = OVERLOADED;
    await deliver(pull.comment("/council"));
    expect(gateOf(pull).state).toBe("error");
  });

  test("is not shown to the seats as a failing check", async () => {
    const { pull, deliver, calls, repo } = await withFinding(start, { config: "gate: blocker" });
    const reviewed = pull.head;
    repo.checks[reviewed] = [{ name: "lint", conclusion: "FAILURE", title: "2 errors" }];
    await deliver(pull.comment("/council"));
    expect(calls("submit_review").at(-1).text).toContain("<failing_checks>\nlint: 2 errors\n</failing_checks>");
  });

  test("is reset by a new base", async () => {
    const { pull, deliver, repo } = await gated();
    await deliver(pull.comment("/council"));
    repo.commit("release", {});
    await deliver(pull.changeBase("release"));
    expect(states(pull)).toEqual(["pending", "success", "pending"]);
  });

  test("tells the worst of the pull requests that share a head", async () => {
    const { pull, open, deliver, repo } = await gated();
    repo.commit("release", {});
    const twin = open({ branch: pull.branch, base: "release", files: undefined });
    await deliver(pull.comment("/council"));
    expect(gateOf(pull)).toMatchObject({ state: "pending", description: expect.stringContaining(`PR ${twin.number}`) });
    await deliver(twin.close());
    expect(gateOf(pull).state).toBe("success");
  });

  test("gives a merge group the worst state of its pull requests, with no model call", async () => {
    const { pull: unreviewed, open, deliver, repo, model } = await gated();
    const passed = open({ files: { "a.js": "one();\n" } });
    await deliver(passed.comment("/council"));
    const stateOfGroup = async (pulls) => {
      const event = repo.mergeGroup(pulls);
      await deliver(event);
      return repo.statuses(event.payload.merge_group.head_sha).map(({ state }) => state);
    };
    expect(await stateOfGroup([passed])).toEqual(["success"]);
    expect(await stateOfGroup([unreviewed, passed])).toEqual(["error"]);
    expect(model.calls).toHaveLength(4);
  });

  test("names the permission that a token lacks, once", async () => {
    const { pull, deliver, repo } = await gated();
    repo.grantsStatuses = false;
    for (const event of [pull.opened(), pull.comment("/council")]) expect((await deliver(event)).end).toBe("failed");
    expect([answersOn(pull), pull.reviews.length]).toEqual([[expect.stringContaining("statuses: write")], 1]);
  });

  test("is not written under a person's token", async () => {
    const { pull, deliver } = await gated();
    await deliver(pull.comment("/council"), { personal: true });
    expect(states(pull)).toEqual([]);
  });
});

describe("auto", () => {
  test("reviews when a pull request is made ready, pushed to or given a new base, and once for each", async () => {
    const { pull, deliver, calls, repo } = await gated("auto: true\ngate: blocker", { draft: true });
    await deliver(pull.opened());
    expect(gateOf(pull)).toMatchObject({ state: "pending", description: expect.stringContaining("draft") });
    repo.commit("release", {});
    const changes = [() => pull.ready(), () => pull.push({ "a.js": "one();\n" }), () => pull.changeBase("release")];
    for (const [index, change] of changes.entries()) {
      const event = change();
      for (const each of [event, event, pull.label("council")]) await deliver(each);
      expect([calls("submit_synthesis").length, gateOf(pull).state]).toEqual([index + 1, "success"]);
    }
  });

  test.each([
    ["{ paths: [docs/] }", {}, "paths"],
    ["{ bases: ['release/*'] }", {}, "base"],
    ["{ skip_authors: [Alice] }", {}, "author"],
    ["true", { author: "visitor" }, "writer"],
    ["true", { author: "bob[bot]" }, "writer"],
    ["{ outsiders: true }", { author: "visitor" }, "writer"],
  ])("%s skips %j, which stays pending", async (auto, pullOptions, why) => {
    const { pull, deliver, model } = await gated(`gate: blocker\nauto: ${auto}`, pullOptions);
    expect((await deliver(pull.opened())).standing.state).toBe("unreviewed");
    expect([model.calls, states(pull)]).toEqual([[], ["pending"]]);
    expect(gateOf(pull).description).toMatch(new RegExp(`${why}.*comment /council`));
  });

  test("runs the configured command on the listed paths and bases", async () => {
    const auto = "{ command: 'council --seats security,operator', paths: 'src/**', bases: [main] }";
    const { pull, deliver, calls } = await gated(`auto: ${auto}`);
    expect((await deliver(pull.opened())).standing.state).toBe("passed");
    expect(
      calls("submit_review")
        .map(({ seat }) => seat)
        .sort(),
    ).toEqual(["Operator", "Security Hawk"]);
  });

  test("an operator is asked for an outsider's run under the repository's daily cap", async () => {
    const { pull, deliver } = await gated("auto: { outsiders: 2 }", { author: "visitor" });
    const asked = [];
    const grant = async (wanted, terms) => asked.push(terms) && wanted;
    const { standing } = await deliver(pull.opened(), { operator: { restrict: (config) => config, grant } });
    expect([standing.state, asked]).toEqual(["passed", [{ outsider: { capCents: 200 } }]]);
  });
});
