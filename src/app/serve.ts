import { once, setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import type { Probot } from "probot";
import { Interrupted } from "../common/failure.ts";
import { connectModels } from "../model/connect.ts";
import type { Context } from "./context.ts";
import { type Database, openDatabase } from "./database.ts";
import { listen } from "./http.ts";
import { Installations } from "./installations.ts";
import { Intake } from "./intake.ts";
import { described } from "./log.ts";
import { metricsOf } from "./metrics.ts";
import { migrate } from "./migrations.ts";
import { limited } from "./model.ts";
import { startProbot } from "./probot.ts";
import { Queue } from "./queue.ts";
import { keepRedelivering } from "./redeliver.ts";
import { type Settings, settingsFrom } from "./settings.ts";
import { Worker } from "./worker.ts";

/** Docker kills after ten seconds. A job that is not back by then is found by its lease. */
const STOP_WITHIN_MS = 8000;

function stopSignal(): AbortSignal {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  for (const name of ["SIGTERM", "SIGINT"]) {
    process.on(name, () => {
      stop.abort(new Interrupted("The App is stopping."));
      setTimeout(() => process.exit(), STOP_WITHIN_MS).unref();
    });
  }
  return stop.signal;
}

async function serveUntil(
  stopping: AbortSignal,
  settings: Settings,
  probot: Probot,
  database: Database,
): Promise<void> {
  await migrate(database);
  const queue = await Queue.open(database);
  const model = connectModels(process.env);
  const context: Context = {
    ...{ settings, database, queue, stopping },
    log: probot.log,
    installations: new Installations(probot, database.sql, settings),
    model: limited(model, settings.COUNCIL_MODEL_CALLS),
    metrics: metricsOf(queue),
  };
  const intake = new Intake(context);
  const server = await listen(context, probot, intake);
  const worker = new Worker(context, () => intake.lull());
  const watch = await queue.watch(() => worker.wake());
  void keepRedelivering(probot, context);
  probot.log.info({ host: settings.HOST, port: (server.address() as AddressInfo).port }, "Listening");

  if (!stopping.aborted) await once(stopping, "abort");
  await Promise.all([once(server.close(), "close"), worker.stop(), watch.close()]);
}

/** Runs the App until it is told to stop. */
export async function serve(): Promise<number> {
  if (existsSync(".env")) process.loadEnvFile();
  const settings = settingsFrom(process.env);
  const stopping = stopSignal();
  const probot = await startProbot(settings);
  // One run's stray promise must not take every other run down.
  process.on("unhandledRejection", (error) => probot.log.error(described(error), "Unhandled rejection"));
  const database = await openDatabase(settings, (error) => probot.log.error(described(error), "The database failed"));
  try {
    await serveUntil(stopping, settings, probot, database);
  } finally {
    await database.close();
  }
  probot.log.info("Stopped");
  return 0;
}
