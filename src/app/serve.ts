import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { useProxy } from "../common/proxy.ts";
import { createCheckedProbot } from "./create-probot.ts";
import { loadEnvFile } from "./env-file.ts";
import council from "./index.ts";
import { errorFields } from "./log.ts";
import { readServerSettings } from "./settings.ts";
import { listen } from "./webhooks/server.ts";

/** Docker kills after ten seconds. A job that is not back by then is found by its lease. */
const STOP_WITHIN_MS = 8000;

function awaitStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const name of ["SIGTERM", "SIGINT"]) {
      process.on(name, () => {
        setTimeout(() => process.exit(), STOP_WITHIN_MS).unref();
        resolve();
      });
    }
  });
}

/** Runs the Probot app in a server of its own, until it is told to stop. */
export async function serve(): Promise<number> {
  loadEnvFile(".env", process.env);
  const settings = readServerSettings(process.env);
  const toldToStop = awaitStopSignal();
  await useProxy(process.env);
  const probot = await createCheckedProbot(settings);
  // One run's stray promise must not take every other run down.
  process.on("unhandledRejection", (error) => probot.log.error(errorFields(error), "Unhandled rejection"));

  const running = await council(probot);
  const server = await listen(probot, running, settings).catch(async (error) => {
    await running.stop();
    throw error;
  });
  probot.log.info({ host: settings.HOST, port: (server.address() as AddressInfo).port }, "Listening");

  await toldToStop;
  await Promise.all([once(server.close(), "close"), running.stop()]);
  probot.log.info("Stopped");
  return 0;
}
