import { expect, test } from "vitest";
import { Failure } from "../../src/common/failure.ts";
import { configSchema } from "../../src/config/schema.ts";
import { selectMode } from "../../src/pipeline/3-select-mode.ts";
import { answersOn, entries, OVERLOADED, useWorlds } from "../support/world.ts";

const start = useWorlds();

async function think(command, answers = {}, options = {}) {
  const world = await start({ answers, ...options });
  const thread = world.issue();
  await world.deliver(thread.comment(command));
  return { ...world, body: answersOn(thread).join("\n") };
}

const solvers = (...stances) => {
  let next = 0;
  return () => ({ input: { stance: stances[next % stances.length], proof: `Working ${next++ % stances.length}.` } });
};

test("solvers get identical, blind requests on the heavy model, and a correct minority can win", async () => {
  const audit = (call) => {
    const { id } = entries(call, "voice").find(({ text }) => text.includes("Result: -42"));
    return {
      input: {
        headline: "-42",
        answer: "It is -42.",
        follows: ["-42"],
        audits: [{ voice: id, sound: true, note: "It keeps the sign." }],
      },
    };
  };
  const { calls, body } = await think("/council --solve what is it?", {
    submit_solution: solvers("42", "-42", "42."),
    submit_audit: audit,
  });
  expect(new Set(calls("submit_solution").map((call) => JSON.stringify(call.body).replace(call.seat, ""))).size).toBe(
    1,
  );
  expect(calls("submit_solution").map(({ model }) => model)).toEqual(Array(3).fill("claude-opus-5-6"));
  expect(body).toMatch(/## Council: .?-42\n\n2 say 42, 1 says -42[\s\S]*It is -42/);
  const [, winner] = /\*\*(Solver \d)\*\*, sound/.exec(body);
  expect(body).toMatch(new RegExp(`\\*\\*${winner}\\*\\* · .?-42`));
  expect(body.match(/(?<=^- \*\*Solver \d:\*\* )\(.*?\)/gm).sort()).toEqual(["(42)", "(42.)"]);
});

test("the chair gets the solvers unnamed, in an order that differs from run to run", async () => {
  const { issue, deliver, calls } = await start({ answers: { submit_solution: solvers("a", "b", "c", "d", "e") } });
  const firsts = new Set();
  for (let run = 0; run < 6; run++) {
    const { report } = await deliver(issue().comment("/council --solve --size 5"));
    const { text } = entries(calls("submit_audit").at(-1), "voice")[0];
    firsts.add(report.minutes.said.find(({ tags }) => text.startsWith(`Result: ${tags[0]}`)).seat);
    expect(calls("submit_audit").at(-1).text).not.toContain("Solver");
  }
  expect(firsts.size).toBeGreaterThan(1);
});

test("an unsure chair gets three passes at most, and long working is trimmed but not the answer", async () => {
  const long = { input: { proof: "step ".repeat(6000), stance: "17" } };
  const { calls, body } = await think("/council --solve", {
    submit_solution: long,
    submit_audit: { input: { confidence: "low", own: true } },
  });
  expect(calls("submit_audit").map(({ prompt }) => prompt.match(/<unsure_pass>\n/g)?.length ?? 0)).toEqual([0, 1, 2]);
  expect(entries(calls("submit_audit")[0], "voice")[0].text).toMatch(/^Result: 17[\s\S]*\[shortened\]$/);
  expect(body).toContain("The chair's own answer");
});

test("a chain runs in the order typed, feeds each result forward, and gives one verdict", async () => {
  const { model, calls, body } = await think("/council --decompose --brainstorm --stress", {
    submit_plan: { input: { handoff: "The hardest part is storage." } },
    submit_insights: { input: { answer: "Use files." } },
  });
  expect([...new Set(model.calls.map(({ wanted }) => wanted))]).toEqual([
    "submit_frame",
    "submit_split",
    "submit_plan",
    "submit_ideas",
    "submit_insights",
    "submit_attack",
  ]);
  for (const { prompt } of [calls("submit_frame")[1], ...calls("submit_ideas")])
    expect(prompt).toContain("The hardest part is storage.");
  expect(calls("submit_attack").map(({ prompt }) => prompt.includes("Use files."))).toEqual([true, true]);
  expect(body).toMatch(
    /### Brainstorm[\s\S]*### Decomposition[\s\S]*- \[ \] \*\*Store:[\s\S]*```mermaid\ngraph LR[\s\S]*Critical path:\*\* Store → Serve[\s\S]*Red team[\s\S]*Pre-mortem/,
  );
});

test("a plan with a cycle is sent back once, and never drawn", async () => {
  const parts = [
    ["A", "B"],
    ["B", "A"],
  ].map(([name, need]) => ({ name, scope: "", needs: [need], shown_by: "" }));
  const { calls, body } = await think("/council --decompose", { submit_plan: { input: { parts } } });
  expect(calls("submit_plan")[1].prompt).toContain("these parts waited on each other: A, B");
  expect(body).toMatch(/Chair dropped[\s\S]*\*\*By function\*\*/);
  expect(body).not.toContain("mermaid");
});

test("a brainstorm always has a challenger and two other kinds", async () => {
  const { body } = await think("/council --brainstorm", {
    submit_frame: { input: { seats: ["Operator", "Minimalist", "Nobody"] } },
  });
  expect(body).toContain("First Principles, Operator, User Advocate (claude-opus-5-6)");
});

test("a brainstorming team has a wildcard, and bare approval is refused", async () => {
  const approves = ({ text, prompt }) =>
    prompt.includes("discarded")
      ? undefined
      : { input: { messages: [{ to: /<member name="([^"]+)"/.exec(text)[1], about: "all", adds: "Great idea!" }] } };
  const { calls, body } = await think("/council --brainstorm --team --size 2", { submit_messages: approves });
  expect([calls("submit_messages").length, calls("submit_ideas").length]).toEqual([4, 4]);
  expect(calls("submit_ideas").at(-1).prompt).toMatch(/It also holds for retries[\s\S]*Cluster/);
  expect(body).toContain("(wildcard)");
  expect(body).not.toContain("Great idea");
});

test("--think states its choice, and asks when it is unsure", async () => {
  expect(
    (await think("/council --think", { submit_approach: { input: { methods: ["unstick"], why: "It circles." } } }))
      .body,
  ).toContain("**Unstick:** It circles.");
  const unsure = await think("/council --think", { submit_approach: { input: { ask_first: "Ideas or a plan?" } } });
  expect([unsure.model.calls.length, unsure.body]).toEqual([1, expect.stringContaining("Ideas or a plan?")]);
});

test("--think falls back on an analysis when its planner fails, and says so", async () => {
  const { calls, body } = await think("/council --think", { submit_approach: OVERLOADED });
  expect(calls("submit_analysis")).toHaveLength(1);
  expect(body).toContain("**Analysis:** The default, since the call that chooses a method failed.");
});

test("under --think, positions that cannot be reconciled start a debate", async () => {
  const answers = {
    submit_approach: { input: { methods: ["unstick"] } },
    submit_reframe: ({ prompt }) => ({ input: { stance: prompt.slice(0, 45) } }),
    submit_way_out: { input: { irreconcilable: true } },
  };
  const { calls, body } = await think("/council --think", answers);
  expect([calls("submit_rebuttal").length, calls("submit_way_out").length]).toEqual([3, 2]);
  expect(body).toContain("A debate was started because the positions could not be reconciled.");
});

// The model stand-in refuses a request past the API's limits on strict tools.
test("every legal set of flags keeps to the API's limits", async () => {
  const { pull, deliver, model } = await start({ config: "budget: { per_run: 100, per_day: 10000 }" });
  const subsets = (items) => items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);
  const flags = [
    "--brainstorm",
    "--solve",
    "--decompose",
    "--unstick",
    "--analyze",
    "--think",
    "--team",
    "--stress",
    "--debate",
  ];
  const legal = subsets(flags).filter((set) => {
    try {
      return selectMode({ verb: "council", rest: ` ${set.join(" ")}` }, configSchema.parse({}), "pull request");
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
  });
  // A set that another contains declares only tools that the other does.
  const widest = legal.filter(
    (set) => !legal.some((other) => other !== set && set.every((flag) => other.includes(flag))),
  );
  for (const set of widest) expect((await deliver(pull().comment(`/council ${set.join(" ")}`))).end).toBe("verdict");
  // Such words in a tool can make a model refuse.
  const tools = model.calls.flatMap(({ body }) => body.tools);
  expect(JSON.stringify(tools).match(/thinking|reasoning|step.by.step|"steps"/gi)).toBeNull();
  expect(Math.max(...model.calls.map(({ body }) => body.tools.length))).toBe(14);
});
