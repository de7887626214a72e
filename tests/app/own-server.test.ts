import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Probot, Server } from "probot";
import { expect, onTestFinished, test, vi } from "vitest";
import type { RunningApp } from "../../src/app/start.ts";
import { PRIVATE_KEY, SECRET, signed, until } from "../support/app.ts";
import { API_KEY, useWorlds } from "../support/world.ts";

const start = useWorlds();

test("the package is a Probot app that runs in someone else's server, beside their own handlers", async () => {
  const { gh, model, pull } = await start();
  const folder = mkdtempSync(join(tmpdir(), "council-own-server-"));
  const env = { COUNCIL_DATA_DIR: folder, ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: model.url };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const { default: council } = await import("../../dist/cli/app.js");
  const options = { appId: 1, privateKey: PRIVATE_KEY, baseUrl: gh.url };
  await expect(new Probot(options).load(council)).rejects.toThrow("Probot's default");

  const server = new Server({ Probot: Probot.defaults({ ...options, secret: SECRET }), host: "127.0.0.1", port: "0" });
  const theirs = [];
  let running: RunningApp;
  await server.load(async (app) => {
    app.on("issue_comment.created", ({ payload }) => theirs.push(payload.comment.body));
    running = await council(app);
  });
  await server.start();
  try {
    const request = pull();
    const response = await fetch(
      `http://127.0.0.1:${server.port}/api/github/webhooks`,
      signed(request.comment("/council")),
    );
    const { queued, running: started } = await running.context.queue.countJobs();
    expect([response.status, queued + started, theirs]).toEqual([200, 1, ["/council"]]);
    await until(() => request.reviews.some(({ state }) => state === "COMMENTED"));
  } finally {
    await Promise.all([server.stop(), running.stop()]);
  }
});
