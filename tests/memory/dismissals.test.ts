import { expect, test } from "vitest";
import { finds, withFinding } from "../support/gate.ts";
import { finding } from "../support/shop.ts";
import { entries, ruling, useWorlds } from "../support/world.ts";
import { memoryIssues } from "./seed.ts";

const start = useWorlds();
const WHY = "The gateway drops repeats by order number.";
const concern = finding({ severity: "concern" });

/** The next pull request, with a chair that takes every finding for one that was dismissed before. */
async function raisedAgain(world, severity) {
  Object.assign(world.answers, finds(finding({ severity })), {
    submit_synthesis(call) {
      const same_as = entries(call, "dismissal")[0].id;
      return { input: { rulings: [ruling("F1", { ruling: "dismissed before", same_as, severity })] } };
    },
  });
  const pull = world.pull();
  return { pull, ...(await world.deliver(pull.comment("/council"))) };
}

test("a dismissed concern is folded on the next pull request, with the link, and a blocker there is not", async () => {
  const world = await withFinding(start, { found: concern });
  const dismissal = world.pull.comment(`/council --dismiss ${world.id} ${WHY}`, "bob");
  await world.deliver(dismissal);
  const next = { ...world, pull: () => world.repo.pull({ branch: world.pull.branch }) };

  const folded = await raisedAgain(next, "concern");
  expect(folded.pull.threads).toEqual([]);
  expect(folded.pull.reviews[0].body).toContain(`](${dismissal.payload.comment.html_url})`);
  expect(folded.standing.findings).toMatchObject([{ folded: "dismissed before" }]);

  const blocked = await raisedAgain(next, "blocker");
  expect([blocked.pull.threads.length, blocked.blockers]).toEqual([1, 1]);
  expect(world.calls("submit_review").filter(({ text }) => text.includes(WHY))).toEqual([]);
});

test.each([
  ["the author's own, even an admin's", "alice", WHY],
  ["one with no reason", "bob", ""],
  ["an outsider's", "carol", WHY],
])("a dismissal that teaches nothing: %s", async (_, by, why) => {
  const { repo, pull, id, deliver } = await withFinding(start, { found: concern });
  repo.permissions.alice = "admin";
  await deliver(pull.comment(`/council --dismiss ${id} ${why}`, by));
  expect(memoryIssues(repo)).toEqual([]);
});

test.each([
  ["bob", 1],
  ["alice", 0],
])("a concession to %s offers --remember, and makes %i entries", async (by, count) => {
  const { repo, pull, answers, deliver } = await withFinding(start, { found: concern });
  answers.submit_reply = { input: { reply: WHY, stand: "concedes", guideline: "Trust the gateway." } };
  await deliver(pull.reply(pull.threads[0], "/council Are you sure?", by));
  expect(pull.threads[0].comments.at(-1).body).toContain("/council --remember Trust the gateway.");
  const stored = memoryIssues(repo).flatMap(({ comments }) => comments);
  expect(stored.map(({ body }) => body.endsWith(WHY))).toEqual(Array(count).fill(true));
});
