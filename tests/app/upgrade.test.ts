import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openEmbedded } from "../../src/app/db/embedded.ts";
import { readFixture, restore } from "../fixtures/restore.ts";
import { startApp } from "../support/app.ts";
import { finding } from "../support/shop.ts";
import { answersOn, keepsAll, reviewerFinds, statusOf, useWorlds } from "../support/world.ts";

const start = useWorlds();
/** The stand-in's calls cost a fraction of a cent, which no verdict would show. */
const SPENT_BEFORE = 150;

async function inDatabase(folder, work) {
  const pglite = await openEmbedded(folder);
  return work(pglite).finally(() => pglite.close());
}

test("0.1.0's half-done run starts over with its spending, and its queued jobs are each answered once", async () => {
  const world = await start({ answers: { submit_review: reviewerFinds(finding()), submit_synthesis: keepsAll } });
  const [halfDone, queuedCommand, queuedLabel] = restore(world.gh, "0.1.0/unfinished", "council[bot]").issues.values();
  const folder = mkdtempSync(join(tmpdir(), "council-upgrade-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await inDatabase(folder, (pglite) =>
    pglite.exec(`${readFixture("0.1.0/unfinished.sql")}; update council.ledger set spent_cents = ${SPENT_BEFORE}`),
  );

  const app = await startApp({ ...world, env: { COUNCIL_DATA_DIR: folder } });
  await app.idle().finally(app.stop);
  expect([halfDone.reviews.length, answersOn(queuedCommand).length, queuedLabel.reviews.length]).toEqual([1, 1, 1]);
  expect(halfDone.threads.map(({ posts }) => posts[0].body)).toEqual([expect.stringContaining("charges twice")]);
  expect(world.calls("submit_review")).toHaveLength(6);
  expect(halfDone.reviews[0].body).toMatch(/\$1\.5\d/);
  expect(statusOf(halfDone)).toMatch(/\$1\.5\d/);

  const { rows } = await inDatabase(folder, (pglite) =>
    pglite.query("select sum(spent_cents) as spent, sum(held_cents) as held from council.ledger"),
  );
  const billed = world.model.calls.reduce((total, { cents }) => total + cents, 0);
  expect(rows).toEqual([{ spent: expect.closeTo(SPENT_BEFORE + billed, 3), held: 0 }]);
});
