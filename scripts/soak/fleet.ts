import { startApp, until } from "../../tests/support/app.ts";

const eventsOf = ({ logs }) => logs.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));

/** Workers behind a load balancer, under a supervisor that restarts them. */
export async function startFleet(size: number, options, { pick }) {
  const workers = await Promise.all(Array.from({ length: size }, () => startApp(options)));
  const everyWorker = [...workers];
  const kills = [];

  return {
    logs: () => everyWorker.flatMap(({ logs }) => logs),
    /** Sends a delivery until a worker acknowledges it. */
    deliver: (webhook) =>
      until(
        async () =>
          (
            await pick(workers)
              .deliver(webhook)
              .catch(() => {})
          )?.status === 200,
      ),
    idle: (timeoutMs: number) => workers[0].idle(timeoutMs),
    stop: () => Promise.all(workers.map((worker) => worker.stop())),

    async killOne() {
      const victim = pick(workers);
      const at = Date.now();
      await victim.kill();
      const running = new Set();
      for (const { msg, run } of eventsOf(victim)) {
        if (msg === "Started") running.add(run);
        if (msg === "Ended") running.delete(run);
      }
      kills.push({ at, running });
      const successor = await startApp(options);
      workers[workers.indexOf(victim)] = successor;
      everyWorker.push(successor);
    },

    /** For each run that a kill cut off, the seconds until it went on. */
    resumes() {
      const starts = everyWorker.flatMap(eventsOf).filter(({ msg }) => msg === "Started");
      starts.sort((a, b) => a.time - b.time);
      return kills.flatMap(({ at, running }) =>
        [...running].flatMap((run) => {
          const next = starts.find((start) => start.run === run && start.time > at + 100);
          return next ? (next.time - at) / 1000 : [];
        }),
      );
    },
  };
}
