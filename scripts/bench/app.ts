import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { startGitHub } from "../../tests/stand-ins/github/index.ts";
import { startModel } from "../../tests/stand-ins/model/index.ts";
import { flood, peakMegabytes, signed, startApp, until } from "../../tests/support/app.ts";
import { plausible } from "../../tests/support/plausible.ts";
import { AFTER, BEFORE, numberedLines } from "../../tests/support/shop.ts";

type Row = { name: string; measured: number; unit: string; goal?: number; note?: string };

const DELIVERIES = 200;
const IN_FLIGHT = 100;
const INSTALLATIONS = 10;
const FILES = 15;
const LINES = 100;

const SETTLE_MS = 15_000;
const FLOOD = { bodies: 20, megabytes: 24 };

const SENDER = `
  const { parentPort, workerData: { url, requests } } = require("node:worker_threads");
  const startedAt = performance.now();
  Promise.all(requests.map((request) => fetch(url, request).then((response) => response.text())))
    .then((replies) => parentPort.postMessage({ replies, slowest: performance.now() - startedAt }));`;

/** From another thread, since the stand-ins block this one while they run git. */
async function sendAtOnce(url: string, webhooks) {
  const requests = webhooks.map((webhook) => signed(webhook));
  const sender = new Worker(SENDER, { eval: true, execArgv: [], workerData: { url, requests } });
  const [result] = await once(sender, "message");
  await sender.terminate();
  return result;
}

function openPulls(gh) {
  const added = Array.from({ length: FILES - 1 }, (_, index) => [`src/part${index}.ts`, numberedLines(LINES)]);
  const files = { ...AFTER, ...Object.fromEntries(added) };
  return Array.from({ length: INSTALLATIONS }, (_, index) => {
    const repo = gh.repo(`team-${index + 1}/shop`, BEFORE, { installation: index + 1 });
    repo.commit("change", files);
    return Array.from({ length: IN_FLIGHT / INSTALLATIONS }, () => repo.pull({ branch: "change" }));
  }).flat();
}

async function measureFlood(gh, model): Promise<Row> {
  const { bodies, megabytes } = FLOOD;
  const env = { COUNCIL_DATA_DIR: mkdtempSync(join(tmpdir(), "council-flood-")) };
  // The first start makes the database, and the memory that it then gives back would hide the growth.
  await (await startApp({ gh, model, env })).stop();
  const app = await startApp({ gh, model, env });
  try {
    await sleep(SETTLE_MS);
    const before = app.megabytes();
    const peak = await peakMegabytes(app, () => flood(app, bodies, megabytes * 2 ** 20));
    return {
      name: `App: memory taken by ${bodies} unsigned bodies of ${megabytes} MB at once`,
      measured: (peak - before) / (bodies * megabytes),
      unit: "× their size",
      goal: 0.3,
      note: `${Math.round(before)} MB before, ${Math.round(peak)} MB at the peak`,
    };
  } finally {
    await app.kill();
    rmSync(env.COUNCIL_DATA_DIR, { recursive: true });
  }
}

/** Two commands on each of 100 pull requests arrive at once. The first 100 runs are then held in their seats' calls. */
export async function appRows(): Promise<Row[]> {
  const [gh, model] = await Promise.all([startGitHub({ latencyMs: 100 }), startModel()]);
  const seated = new Set();
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  model.answer = async (call) => {
    if (call.wanted === "submit_review") {
      seated.add(/question \d+/.exec(call.text)[0]);
      await released;
    }
    return plausible(call);
  };
  const pulls = openPulls(gh);
  const webhooks = Array.from({ length: DELIVERIES }, (_, index) =>
    pulls[index % IN_FLIGHT].comment(`/council question ${index}`),
  );

  const floodRow = await measureFlood(gh, model);
  const app = await startApp({ gh, model, env: { COUNCIL_RUNS: IN_FLIGHT, COUNCIL_MODEL_CALLS: 5 * IN_FLIGHT } });
  try {
    await app.idle();
    const { replies, slowest } = await sendAtOnce(`${app.url}/api/github/webhooks`, webhooks);
    if (replies.some((text) => text !== "queued")) throw new Error("A delivery was not queued.");

    const verdicts = () => pulls.filter(({ reviews }) => reviews.length > 0).length;
    const peak = await peakMegabytes(app, async () => {
      await until(() => seated.size >= IN_FLIGHT, 120_000);
      release();
      await until(() => verdicts() === IN_FLIGHT, 120_000);
    });
    return [
      floodRow,
      {
        name: `App: slowest acknowledgement of ${DELIVERIES} deliveries at once`,
        measured: Math.round(slowest),
        unit: "ms",
        goal: 1000,
        note: "PGlite, synced to disk",
      },
      {
        name: `App: peak memory with ${IN_FLIGHT} runs in flight`,
        measured: Math.round(peak),
        unit: "MB",
        goal: 1000,
        note: `PGlite included; ${FILES} files and about ${(FILES - 1) * LINES} lines each`,
      },
    ];
  } finally {
    await app.kill();
    await Promise.all([gh.close(), model.close()]);
  }
}
