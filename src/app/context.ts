import type { Model } from "../model/model.ts";
import type { Database } from "./db/database.ts";
import type { Installations } from "./installations.ts";
import type { Queue } from "./jobs/queue.ts";
import type { Log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import type { AppSettings } from "./settings.ts";

/** What the parts of one process share. */
export type AppContext = {
  settings: AppSettings;
  log: Log;
  database: Database;
  queue: Queue;
  installations: Installations;
  model: Model;
  metrics: Metrics;
  /** Aborts with `Interrupted` when the App is told to stop. */
  stopping: AbortSignal;
};
