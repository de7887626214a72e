import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { SignedBodies } from "../../src/app/webhooks/signed-bodies.ts";
import { flood, SECRET, signed, startApp } from "../support/app.ts";
import { useWorlds } from "../support/world.ts";

const MB = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), "council-strain-"));
const flag = join(folder, "disk");
const startWorld = useWorlds();
afterAll(() => rmSync(folder, { recursive: true }));

async function start({ gh, model }) {
  writeFileSync(flag, "fine");
  const NODE_OPTIONS = `--import ${new URL("full-disk.mjs", import.meta.url)}`;
  const app = await startApp({ gh, model, env: { COUNCIL_DATA_DIR: folder, DISK_FLAG: flag, NODE_OPTIONS } });
  onTestFinished(app.kill);
  return app;
}

test("a filling disk gets 503 until there is room; a full one ends the App, and the next start loses nothing", async () => {
  const world = await startWorld();
  const [early, late] = [world.pull(), world.pull()];
  const app = await start(world);
  const health = async () => (await fetch(`${app.url}/healthz`)).status;
  const command = early.comment("/council my private question");

  writeFileSync(flag, "low");
  expect([(await app.deliver(command)).status, await health()]).toEqual([503, 503]);
  writeFileSync(flag, "fine");
  expect([(await app.deliver(command)).text, await health()]).toEqual(["queued", 200]);

  writeFileSync(flag, "full");
  const unlucky = late.comment("/council");
  const reply = await app.deliver(unlucky).catch(() => undefined);
  expect(reply?.status).not.toBe(200);
  expect(await app.exited).toBe(1);
  expect(app.logs.join("\n")).toMatch(/is nearly full[\s\S]*as it does on a full disk/);
  expect(app.logs.join("\n")).not.toContain("private question");

  const next = await start(world);
  await next.deliver(unlucky);
  await next.idle();
  expect([early.reviews.length, late.reviews.length]).toEqual([1, 1]);
  writeFileSync(flag, "low");
  expect(await next.stop()).toBe(0);
});

test("a command is stored in the middle of a flood of unsigned bodies", async () => {
  const world = await startWorld();
  const app = await start(world);
  const refusals = flood(app, 8, 24 * MB);
  expect((await app.deliver(world.issue().label("council"))).text).toBe("queued");
  expect(await refusals).toEqual(Array(8).fill(401));
});

describe("bodies that arrive together", () => {
  /** Sends all of a signed body at once, and ends it when asked. */
  function begin(bodies, bytes) {
    const { body, headers } = signed({ payload: "x".repeat(bytes) });
    const stream = new PassThrough();
    const read = bodies.read(stream, headers["x-hub-signature-256"]);
    stream.write(body);
    async function end() {
      stream.end();
      const { text, refused } = await read;
      return refused ?? text === body;
    }
    return { end, breakOff: () => stream.destroy(new Error("aborted")) && read.catch(() => {}) };
  }

  test("share 32 MB, and the largest gives way", async () => {
    const bodies = new SignedBodies(SECRET);
    const open = [10 * MB, 20 * MB, 1000, 8 * MB].map((bytes) => begin(bodies, bytes));
    await new Promise(setImmediate);
    expect(await Promise.all(open.map(({ end }) => end()))).toEqual([true, "no room", true, true]);
  });

  test("give their room back when they end or break off", async () => {
    const bodies = new SignedBodies(SECRET);
    const broken = begin(bodies, 20 * MB);
    await new Promise(setImmediate);
    await broken.breakOff();
    expect([await begin(bodies, 24 * MB).end(), await begin(bodies, 24 * MB).end()]).toEqual([true, true]);
  });
});
