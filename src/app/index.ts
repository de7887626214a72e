import type { Probot } from "probot";
import { readSettings } from "./settings.ts";
import { type RunningApp, startApp } from "./start.ts";
import { WEBHOOK_NAMES } from "./webhooks/events.ts";

/**
 * Council as a Probot app. A handler only stores its request, and ends when that is on disk; a worker runs it.
 * The variables in docs/app.md set it up.
 */
export default async function council(app: Probot): Promise<RunningApp> {
  const running = await startApp(app, readSettings(process.env));
  app.on(WEBHOOK_NAMES, (context) => running.intake.handle(context));
  return running;
}
