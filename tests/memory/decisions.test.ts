import { expect, test } from "vitest";
import { localRepository } from "../../src/git/repository.ts";
import { loadLocalMemory } from "../../src/memory/load.ts";
import { restore } from "../fixtures/restore.ts";
import { finds } from "../support/gate.ts";
import { finding } from "../support/shop.ts";
import { entries, useWorlds } from "../support/world.ts";
import { seedLargeMemory } from "./seed.ts";

const start = useWorlds();
const DECISION = "A failed charge is left to the gateway.";
const ADR = `# Never retry a charge\n\n## Status\n\nAccepted\n\n## Decision\n\n${DECISION}\n`;

async function decide(world, { issue = world.issue(), by = "bob", ...draft } = {}) {
  const drafted = { title: "Never retry a charge", reopen: ["The gateway stops retrying."], supersedes: [] };
  world.answers.submit_record = { input: { ...drafted, ...draft } };
  await world.deliver(issue.comment(`/council --decided ${DECISION}`, by));
  return issue;
}

/** The ids of the decisions that a seat was shown. */
async function shownOn(world, pull = world.pull()) {
  await world.deliver(pull.comment("/council"));
  return entries(world.calls("submit_review").at(-1), "decision").map(({ id }) => id);
}

const unrelated = (world, body = "") => world.pull({ title: "Fix a typo", body, files: { "README.md": "A shop.\n" } });

test("a change against a decision gets a finding that links and quotes it; an unrelated one hears nothing", async () => {
  const world = await start();
  const issue = await decide(world);
  const other = unrelated(world);
  expect(await shownOn(world, other)).toEqual([]);
  expect(other.reviews[0].body).not.toContain("decision");

  Object.assign(world.answers, finds(finding({ severity: "concern", decision: "decision-1" })));
  const pull = world.pull();
  expect(await shownOn(world, pull)).toEqual(["decision-1"]);
  const record = issue.comments.find(({ body }) => body.includes("Decided by"));
  for (const part of [record.url, `> ${DECISION}`, "The gateway stops retrying."]) {
    expect(pull.threads[0].comments[0].body).toContain(part);
  }
});

test("a decision that 0.1.0 recorded counts, with its dissent, while its decider is a writer", async () => {
  const world = await start();
  const repo = restore(world.gh, "0.1.0/decision");
  const files = { "invoices.ts": "cron.schedule(sendInvoices);\n" };
  const quote = "cron.schedule(sendInvoices);";
  Object.assign(world.answers, finds(finding({ path: "invoices.ts", line: 1, quote, decision: "decision-1" })));
  const pull = repo.pull({ files });
  expect(await shownOn(world, pull)).toEqual(["decision-1"]);
  expect(pull.threads[0].comments[0].body).toMatch(/won't fit cron\.\n.*one more server.*Fewer than 100/s);
  repo.permissions.bob = "read";
  expect(await shownOn(world, repo.pull({ files }))).toEqual([]);
});

test("someone who can only read neither makes a decision nor replaces one", async () => {
  const world = await start({ config: "permission: read" });
  const issue = await decide(world);
  await decide(world, { issue, by: "carol", title: "Always retry a charge" });
  await decide(world, { by: "carol", supersedes: ["decision-1"] });
  expect(await shownOn(world)).toEqual(["decision-1"]);
  expect(world.calls("submit_review").at(-1).text).not.toContain("Always retry");
});

test("a new decision supersedes an old one and an ADR", async () => {
  const world = await start({ files: { "docs/adr/0003-charges.md": ADR } });
  await decide(world);
  expect((await shownOn(world)).sort()).toEqual(["adr-3", "decision-1"]);
  const { number } = await decide(world, { supersedes: ["decision-1", "adr-3"] });
  expect(await shownOn(world)).toEqual([`decision-${number}`]);
});

test("without its label, a decision reaches only a pull request that closes its issue", async () => {
  const world = await start();
  (await decide(world)).unlabel("decided");
  expect(await shownOn(world)).toEqual([]);
  expect(await shownOn(world, unrelated(world, "Fixes #1"))).toEqual(["decision-1"]);
});

test("later comments do not bury a decision", async () => {
  const world = await start();
  const issue = await decide(world);
  for (let count = 0; count < 150; count++) issue.addComment("carol", "+1");
  expect(await shownOn(world)).toEqual(["decision-1"]);
});

test("ADRs come from the default branch, also from the folder that .adr-dir names", async () => {
  const world = await start({ files: { ".adr-dir": "./notes/why/\r\n", "notes/why/pay/0003-charges.md": ADR } });
  const files = { "notes/why/pay/0003-charges.md": ADR.replace("Accepted", "Rejected"), "adr/0004-more.md": ADR };
  const pull = world.pull({ files });
  expect(await shownOn(world, pull)).toEqual(["adr-3"]);
  expect(pull.reviews[0].body).toContain(`/blob/${world.repo.head()}/notes/why/pay/0003-charges.md`);
  const local = await loadLocalMemory(localRepository(world.repo.dir, []), world.repo.head());
  expect(local).toMatchObject({ remembered: [{ id: "adr-3", text: DECISION, url: "" }], gaps: [] });
});

test("1,000 entries and 200 decisions take 12 more requests, and what bears on the change is found", async () => {
  const world = await start();
  async function reads() {
    const before = world.gh.requests.length;
    await shownOn(world);
    return world.gh.requests.slice(before).map(({ operation }) => operation);
  }
  const without = await reads();
  expect(without.filter((name) => /Issue|Folders|Memory|Viewer/.test(name))).toEqual([]);
  expect(world.calls("submit_review").at(-1).text).not.toMatch(/<rule|standing rule|<decision id/);
  seedLargeMemory(world.repo);
  expect(await reads()).toHaveLength(without.length + 12);
  const { text } = world.calls("submit_review").at(-1);
  for (const words of ["one idempotency key", "The gateway retries by itself."]) expect(text).toContain(words);
});
