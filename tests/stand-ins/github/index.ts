import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Tokens } from "./access.ts";
import { Repository } from "./repository.ts";
import { serve } from "./server.ts";
import { World } from "./world.ts";

/** A loopback GitHub, backed by real git repositories and checked against GitHub's published schemas. */
export async function startGitHub({ latencyMs = 0 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "github-stand-in-"));
  const world = new World();
  const tokens = new Tokens();
  const interceptors = new Set();

  const gh = {
    url: "",
    latencyMs,
    limits: { perMinute: 80, perHour: 500, minuteMs: 60_000, hourMs: 3_600_000 },
    requests: [],
    /** Requests that broke a published schema, or needed something this stand-in lacks. */
    violations: [],
    /** What a watcher would be mailed because of writes through the API. */
    get notifications() {
      return world.notifications;
    },
    set notifications(list) {
      world.notifications = list;
    },
    deliveries: [],
    redelivered: [],
    readOnlyToken: tokens.issue({ login: "github-actions[bot]", readOnly: true }),
    tokenFor: (login: string) => tokens.issue({ login }),

    repo(fullName: string, files = {}, options = {}) {
      const repo = new Repository(world, fullName, mkdtempSync(join(folder, "repo-")), options);
      repo.commit("main", files, { message: "Initial commit" });
      return repo;
    },

    /**
     * Runs `interceptor` before each request. It may return `{status, headers, body}` or `{drop: true}` to fail the
     * request, adding `after: true` to let the write happen first. Returns a function that removes it.
     */
    intercept(interceptor) {
      interceptors.add(interceptor);
      return () => void interceptors.delete(interceptor);
    },

    async close() {
      await server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };

  const server = await serve({ gh, world, tokens, interceptors });
  gh.url = server.url;
  return gh;
}
