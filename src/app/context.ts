import type { Model } from "../model/model.ts";
import type { Database } from "./database.ts";
import type { Installations } from "./installations.ts";
import type { Log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import type { Queue } from "./queue.ts";
import type { Settings } from "./settings.ts";

/** What the parts of one process share. */
export type Context = {
  settings: Settings;
  log: Log;
  database: Database;
  queue: Queue;
  installations: Installations;
  model: Model;
  metrics: Metrics;
  /** Aborts with `Interrupted` when the process is told to stop. */
  stopping: AbortSignal;
};
