import { defineConfig } from "vitest/config";

export default defineConfig({
  // GitHub's schemas are slow to load, so test files share a worker's modules.
  test: { include: ["tests/**/*.test.ts"], isolate: false, testTimeout: 60_000, hookTimeout: 60_000 },
});
