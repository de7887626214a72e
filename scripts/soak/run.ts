import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEvent, waitsItsTurn } from "../../src/pipeline/1-parse-event.ts";
import { until } from "../../tests/support/app.ts";
import { installAudit, readAudit } from "./audit.ts";
import { answersTo } from "./checks.ts";
import { startFleet } from "./fleet.ts";
import { randomFor } from "./random.ts";
import { setScene, TIME_SCALE } from "./scene.ts";

const MOST_TYPING_MS = 4000;

/** Sends every event, kills workers meanwhile, and gives the commands once the queue is empty. */
async function drive(fleet, scripts, { seed, events, kills, timeoutMs }) {
  const deadline = Date.now() + timeoutMs;
  const commands = [];
  let sent = 0;
  async function type({ conversation, steps }) {
    const { fraction } = randomFor(seed, conversation.title);
    for (const step of steps) {
      await sleep(fraction() * MOST_TYPING_MS);
      const webhook = step();
      const request = parseEvent(webhook.name, webhook.payload);
      if (request.kind === "command") commands.push({ id: request.id, waits: waitsItsTurn(request), conversation });
      sent++;
      const deliveries = sent % 10 === 0 ? [webhook, webhook] : [webhook];
      await Promise.all(deliveries.map(fleet.deliver));
    }
  }
  async function kill() {
    const finished = () => fleet.logs().filter((line) => /"end":"(verdict|failed|answered|skipped)"/.test(line)).length;
    for (let count = 1; count <= kills; count++) {
      await until(() => finished() >= (events * count) / (kills + 2), deadline - Date.now());
      await fleet.killOne();
    }
  }
  await Promise.all([kill(), ...scripts.map(type)]);
  await fleet.idle(deadline - Date.now());
  return commands;
}

/** Runs one soak, on PGlite unless there is a `databaseUrl`, and gives the evidence for the checks. */
export async function soak(plan) {
  const folder = mkdtempSync(join(tmpdir(), "council-soak-"));
  const storage = { COUNCIL_DATA_DIR: folder, DATABASE_URL: plan.databaseUrl };
  const env = { ...storage, COUNCIL_TIME_SCALE: TIME_SCALE, COUNCIL_BUDGET_PER_MONTH: 1000 };
  const { gh, model, scripts, faults, gateLog } = await setScene(plan);
  try {
    await installAudit(storage);
    const fleet = await startFleet(plan.workers, { gh, model, env }, randomFor(plan.seed, "fleet"));
    const commands = await drive(fleet, scripts, plan).finally(fleet.stop);
    return {
      ...(await readAudit(storage)),
      commands: commands.map((command) => ({ ...command, answers: answersTo(command) })),
      calls: model.calls,
      requests: gh.requests,
      violations: [...gh.violations, ...model.violations],
      logs: fleet.logs(),
      resumes: fleet.resumes(),
      faults,
      gateLog,
    };
  } finally {
    await Promise.all([gh.close(), model.close()]);
    rmSync(folder, { recursive: true, force: true });
  }
}
