import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { type Database, openDatabase } from "../../src/app/db/database.ts";
import { lockFolder } from "../../src/app/db/folder-lock.ts";
import { migrate } from "../../src/app/db/migrations.ts";
import { Queue } from "../../src/app/jobs/queue.ts";
import { queueEntryFor } from "../../src/app/jobs/queue-entry.ts";
import { openJournal } from "../../src/app/jobs/stored-journal.ts";
import { grant } from "../../src/app/limits/budgets.ts";
import { charge, releaseHold } from "../../src/app/limits/ledger.ts";
import { awaitTurnToWrite } from "../../src/app/limits/write-rate.ts";
import { Interrupted } from "../../src/common/failure.ts";

const root = fs.mkdtempSync(join(tmpdir(), "council-database-"));
const folder = join(root, "a-path-too-long-for-a-socket".repeat(5));
let database: Database;
let queue: Queue;

beforeAll(async () => {
  database = await openDatabase({ COUNCIL_DATA_DIR: folder }, { onError: console.error });
  await migrate(database);
  queue = await Queue.open(database);
});
beforeEach(() => database.sql("delete from pgboss.job; delete from council.requests; delete from council.ledger"));
afterAll(async () => {
  await database.close();
  fs.rmSync(root, { recursive: true });
});

const command = (id, number, rest = "") => ({
  id,
  repository: "acme/shop",
  number,
  kind: "command",
  typed: { verb: "council", rest },
});
const store = (request, installation = 1, delivery = randomUUID()) =>
  queue.store([queueEntryFor(request, installation, delivery)]);
const take = (share = 10) => queue.takeNext("runs", share);
const journalOf = async (lease) => (await openJournal(database, lease)).journal;

describe("the embedded database", () => {
  test("syncs a commit to disk", async () => {
    const sync = vi.spyOn(fs, "fsyncSync");
    await store(command("a", 1));
    expect(sync).toHaveBeenCalled();
    sync.mockRestore();
  });

  test("starts no job while its disk is nearly full", async () => {
    await store(command("a", 1));
    const disk = vi.spyOn(fs, "statfsSync").mockReturnValue({ bavail: 31, bsize: 2 ** 20 });
    expect(await take()).toBeUndefined();
    disk.mockRestore();
    expect(await take()).toMatchObject({ tries: 1 });
  });

  test("is refused to a second user", () => expect(lockFolder(folder)).rejects.toThrow("Another Council process"));

  test("migrates once, and refuses a newer release's schema", async () => {
    await migrate(database);
    await database.sql("insert into council.migrations values (999)");
    await expect(migrate(database)).rejects.toThrow("newer release");
    await database.sql("delete from council.migrations where version = 999");
  });
});

describe("the queue", () => {
  test("takes a command once, even after it has finished", async () => {
    expect(await store(command("a", 1))).toHaveLength(1);
    await (await take()).finish();
    expect(await store(command("a", 1))).toEqual([]);
  });

  test("takes a label again in a new delivery, and not in a repeated one", async () => {
    const label = { id: "a", repository: "acme/shop", number: 1, kind: "label", labels: ["council"] };
    const stored = [await store(label, 1, "first"), await store(label, 1, "first"), await store(label, 1, "second")];
    expect(stored.map(({ length }) => length)).toEqual([1, 0, 1]);
  });

  test("keeps a conversation's order while its first job pauses, and lets a cancel pass", async () => {
    for (const request of [command("a", 1), command("b", 1), command("stop", 1, " cancel")]) await store(request);
    const first = await take();
    expect([first.request.id, await take()]).toEqual(["a", undefined]);
    await first.handBack(60_000, "It failed.");
    expect(await take()).toBeUndefined();
    expect((await queue.takeNext("words", 10)).request.id).toBe("stop");
  });

  test("serves an idle installation before a busy one, which gets no more than its share", async () => {
    for (const number of [1, 2, 3]) await store(command(`busy-${number}`, number), 1);
    await store(command("quiet", 4), 2);
    const leases = [await take(2), await take(2), await take(2), await take(2)];
    expect(leases.map((each) => each?.request.id)).toEqual(["busy-1", "quiet", "busy-2", undefined]);
  });

  test("counts failures and crashes as tries, but not a hand-back, and starts again after a new step", async () => {
    await store(command("a", 1));
    await (await take()).handBack();
    await (await take()).handBack(0, "It failed.");
    await take();
    await Queue.open(database);
    const third = await take();
    expect(third).toMatchObject({ tries: 3, failure: "It failed." });
    await (await journalOf(third)).write("step", 1);
    await third.handBack();
    expect(await take()).toMatchObject({ tries: 1, failure: null });
  });
});

describe("the journal", () => {
  test("gives back exactly what was written, and goes with its job", async () => {
    const odd = "nul \0, half \ud83d, \\u0000";
    const written = [
      [`z ${odd}`, { zebra: odd, a: [0.1 + 0.2, null] }],
      ["a", null],
    ];
    await store(command("a", 1, odd));
    const first = await take();
    const journal = await journalOf(first);
    for (const [key, value] of written) await journal.write(key, value);
    await first.handBack();
    const second = await take();
    expect(second.request.typed.rest).toBe(odd);
    expect(JSON.stringify([...(await journalOf(second)).entries])).toBe(JSON.stringify(written));
    await second.finish();
    expect(await database.sql("select job from council.journal union select job from council.requests")).toEqual([]);
  });

  test("of another release is emptied, and what it cost is kept through later attempts", async () => {
    await store(command("a", 1));
    const first = await take();
    await (await journalOf(first)).write("step", 1);
    await database.sql("insert into council.ledger values ($1, 1, '2020-01', 12, 0)", [first.jobId]);
    expect((await openJournal(database, first)).spentBeforeCents).toBe(0);

    await database.sql("update council.journal set release = '0.0.1'");
    const restarted = await openJournal(database, first);
    expect([restarted.journal.entries.size, restarted.spentBeforeCents]).toEqual([0, 12]);
    await restarted.journal.write("new", 2);
    await charge(database.sql, first.jobId, 5);
    await first.handBack();
    const resumed = await openJournal(database, await take());
    expect([[...resumed.journal.entries], resumed.spentBeforeCents]).toEqual([[["new", 2]], 12]);
  });

  test("a worker that has lost its job can neither write nor end it", async () => {
    await store(command("a", 1));
    const stale = await take();
    const journal = await journalOf(stale);
    await database.boss.fail("runs", stale.attempt);
    const current = await take();
    await expect(journal.write("step", 1)).rejects.toBeInstanceOf(Interrupted);
    await stale.finish();
    await stale.handBack();
    expect((await queue.renew([stale]))[0]).toBe(stale);
    expect(await queue.renew([current])).toEqual([]);
    await (await journalOf(current)).write("step", 2);
  });
});

describe("the ledger", () => {
  const ask = (job, installation = 1, outsider = undefined) =>
    grant(database, { job, installation, wantedCents: 500, monthCents: 800, outsider }, new AbortController().signal);
  async function spend(job, cents) {
    await charge(database.sql, job, cents);
    await releaseHold(database.sql, job);
  }

  test("a run waits for another's hold, gets what is left, and is refused only when that is spent", async () => {
    const [first, second] = [randomUUID(), randomUUID()];
    expect(await ask(first)).toBe(500);
    const waiting = ask(second);
    expect(await ask(randomUUID(), 2)).toBe(500);
    await spend(first, 450);
    expect(await waiting).toBe(350);
    await spend(second, 340);
    await expect(ask(randomUUID())).rejects.toThrow("$7.90 of this installation's $8.00 a month is spent");
  });

  test("outsiders share their repository's cap for a day, which binds nobody else", async () => {
    const outsider = { repository: "acme/shop", capCents: 100 };
    const [first, second] = [randomUUID(), randomUUID()];
    expect(await ask(first, 1, outsider)).toBe(100);
    const waiting = ask(second, 1, outsider);
    await spend(first, 35);
    expect(await waiting).toBe(65);
    await spend(second, 20);
    await expect(ask(randomUUID(), 1, outsider)).rejects.toThrow("$0.55 of this repository's $1.00 a day");
    expect(await ask(randomUUID())).toBe(500);
    expect(await ask(randomUUID(), 1, { ...outsider, repository: "acme/other" })).toBe(100);
    await database.sql("update council.ledger set outsider_at = now() - interval '25 hours'");
    expect(await ask(randomUUID(), 1, outsider)).toBe(100);
  });

  test("a job that asks again does not wait for its own hold, and another month does not count", async () => {
    await database.sql("insert into council.ledger values ($1, 1, '2020-01', 800, 0)", [randomUUID()]);
    const job = randomUUID();
    expect([await ask(job), await ask(job)]).toEqual([500, 500]);
  });
});

test("writes go at once under both limits, and are then booked a minute and an hour on", async () => {
  const settings = { COUNCIL_WRITES_PER_MINUTE: 2, COUNCIL_WRITES_PER_HOUR: 3, COUNCIL_TIME_SCALE: 1 };
  // With an aborted signal, any wait is a rejection.
  const write = (installation) =>
    awaitTurnToWrite(database.sql, installation, settings, AbortSignal.abort()).then(
      () => "now",
      () => "later",
    );
  const outcomes = [await write(1), await write(1), await write(1), await write(1), await write(2)];
  expect(outcomes).toEqual(["now", "now", "later", "later", "now"]);
  const booked = await database.sql(
    "select round(extract(epoch from unnest(latest) - latest[3]) / 60)::int as minutes from council.writes where installation = 1",
  );
  expect(booked.map(({ minutes }) => minutes)).toEqual([60, 1, 0]);
});
