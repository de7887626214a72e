import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Queue } from "./jobs/queue.ts";

export type Metrics = {
  registry: Registry;
  deliveries: Counter<"outcome">;
  attempts: Histogram<"end">;
  dollars: Counter;
  droppedVoices: Counter;
};

export function createMetrics(queue: Queue): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `council_${name}`, help, registers: [registry] });
  collectDefaultMetrics({ register: registry });
  new Gauge({
    ...named("jobs", "Jobs that are queued or running, on all workers."),
    labelNames: ["state"],
    async collect() {
      for (const [state, jobs] of Object.entries(await queue.countJobs())) this.set({ state }, jobs);
    },
  });
  return {
    registry,
    deliveries: new Counter({ ...named("deliveries_total", "Signed webhook deliveries."), labelNames: ["outcome"] }),
    attempts: new Histogram({
      ...named("run_seconds", "The time of each attempt at a job, by how it ended."),
      labelNames: ["end"],
      buckets: [1, 5, 15, 30, 60, 120, 300, 600, 1800],
    }),
    dollars: new Counter(named("cost_dollars_total", "What model calls have cost.")),
    droppedVoices: new Counter(named("dropped_voices_total", "Seats that gave no answer in a round.")),
  };
}
