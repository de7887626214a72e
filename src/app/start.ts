import { setMaxListeners } from "node:events";
import type { Probot } from "probot";
import { Interrupted } from "../common/failure.ts";
import { connectModels } from "../model/connect.ts";
import type { AppContext } from "./context.ts";
import { type Database, openDatabase } from "./db/database.ts";
import { migrate } from "./db/migrations.ts";
import { Installations } from "./installations.ts";
import { Queue } from "./jobs/queue.ts";
import { Worker } from "./jobs/worker.ts";
import { limitConcurrency } from "./limits/model-calls.ts";
import { errorFields } from "./log.ts";
import { createMetrics } from "./metrics.ts";
import type { AppSettings } from "./settings.ts";
import { Intake } from "./webhooks/intake.ts";
import { keepRedelivering } from "./webhooks/redeliver.ts";
import { refuseDefaultSecret } from "./webhooks/secret.ts";

export type RunningApp = {
  context: AppContext;
  intake: Intake;
  /** Hands the running jobs back to the queue, and closes the database. */
  stop(): Promise<void>;
};

async function startOn(database: Database, probot: Probot, settings: AppSettings): Promise<RunningApp> {
  await migrate(database);
  const queue = await Queue.open(database);
  const stopper = new AbortController();
  setMaxListeners(0, stopper.signal);
  const context: AppContext = {
    settings,
    database,
    queue,
    log: probot.log,
    installations: new Installations(await probot.auth(), database.sql, settings),
    model: limitConcurrency(connectModels(process.env), settings.COUNCIL_MODEL_CALLS),
    metrics: createMetrics(queue),
    stopping: stopper.signal,
  };
  const intake = new Intake(context);
  const worker = new Worker(context, () => intake.awaitEndOfBurst());
  const watch = await queue.watch(() => worker.wake());
  void keepRedelivering(await probot.auth(), context);

  async function stop(): Promise<void> {
    stopper.abort(new Interrupted("The App is stopping."));
    await Promise.all([worker.stop(), watch.close(), intake.awaitEndOfBurst()]).finally(database.close);
  }
  return { context, intake, stop };
}

/** Opens the database, and starts to work through the queue. */
export async function startApp(probot: Probot, settings: AppSettings): Promise<RunningApp> {
  await refuseDefaultSecret(probot);
  const database = await openDatabase(settings, {
    onError: (error) => probot.log.error(errorFields(error), "The database failed"),
    onCrash() {
      probot.log.fatal("The embedded database has crashed, as it does on a full disk. Start the App again.");
      process.exit(1);
    },
  });
  try {
    return await startOn(database, probot, settings);
  } catch (error) {
    await database.close();
    throw error;
  }
}
