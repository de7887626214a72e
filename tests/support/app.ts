import { execFileSync, spawn } from "node:child_process";
import { createHmac, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const CLI = resolve(process.env.COUNCIL_CLI ?? fileURLToPath(new URL("../../dist/cli/council.js", import.meta.url)));
export const SECRET = "a-webhook-secret";
const METRICS_TOKEN = "a-metrics-token";
export const PRIVATE_KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
  type: "pkcs1",
  format: "pem",
});

const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

/** Polls until `check` gives something, and gives that. */
export async function until(check, timeoutMs = 50_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(50)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Still waiting after ${timeoutMs} ms for ${check}`);
}

/** The request that GitHub makes of a webhook. */
export function signed({ name, id, payload }, secret = SECRET) {
  const body = JSON.stringify(payload);
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const headers = { "x-github-event": name, "x-github-delivery": id, "x-hub-signature-256": signature };
  return { method: "POST", body, headers: { ...headers, "content-type": "application/json" } };
}

/** Posts wrongly signed bodies to an App, all at once, and gives the statuses. */
export function flood({ url }, bodies: number, bytes: number) {
  const { headers } = signed({ name: "issue_comment", id: "flood", payload: {} }, "another secret");
  const body = Buffer.alloc(bytes, "x");
  async function post() {
    const [response] = await once(
      request(`${url}/api/github/webhooks`, { method: "POST", headers }).end(body),
      "response",
    );
    return response.resume().statusCode;
  }
  return Promise.all(Array.from({ length: bodies }, post));
}

/** The most memory that an App has while `work` runs. */
export async function peakMegabytes(app, work) {
  let peak = app.megabytes();
  const sampler = setInterval(() => {
    peak = Math.max(peak, app.megabytes());
  }, 100);
  await work().finally(() => clearInterval(sampler));
  return Math.max(peak, app.megabytes());
}

/**
 * Starts the built App against the stand-ins, and rejects with its output if it exits instead.
 * Its data goes when it ends, unless `env` names a `COUNCIL_DATA_DIR` or a `DATABASE_URL`.
 */
export async function startApp({ gh, model, env = {}, cli = CLI }) {
  const folder = mkdtempSync(join(tmpdir(), "council-app-"));
  const child = spawn(process.execPath, [cli, "serve"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...{ APP_ID: "1", PRIVATE_KEY, WEBHOOK_SECRET: SECRET, HOST: "127.0.0.1", PORT: "0" },
      ...{ GITHUB_API_URL: gh.url, ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "test-key-0123456789" },
      COUNCIL_METRICS_TOKEN: METRICS_TOKEN,
      ...env,
    },
  });
  children.add(child);
  const exited = once(child, "close").then(([code]) => {
    children.delete(child);
    rmSync(folder, { recursive: true, force: true });
    return code;
  });

  /** Each line of its output. */
  const logs: string[] = [];
  const port = await new Promise((listening, failed) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        logs.push(line);
        if (line.includes('"msg":"Listening"')) listening(JSON.parse(line).port);
      });
    }
    exited.then((code) => failed(new Error(`The App exited with ${code}: ${logs.join("\n")}`)));
  });
  const url = `http://127.0.0.1:${port}`;
  const end = (signal) => {
    child.kill(signal);
    return exited;
  };

  /** The sum of the samples whose name and labels start with `prefix`. */
  async function metric(prefix: string) {
    const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
    if (!response.ok) throw new Error(`The metrics answered ${response.status}`);
    const samples = (await response.text()).split("\n").filter((line) => line.startsWith(prefix));
    return samples.reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);
  }

  return {
    url,
    pid: child.pid,
    logs,
    /** Resolves with the exit code. */
    exited,
    metric,
    megabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024,
    async deliver(webhook) {
      const response = await fetch(`${url}/api/github/webhooks`, signed(webhook));
      return { status: response.status, text: await response.text() };
    },
    idle: (timeoutMs = undefined) => until(async () => (await metric("council_jobs{")) === 0, timeoutMs),
    kill: () => end("SIGKILL"),
    /** Gives the exit code. */
    stop: () => end("SIGTERM"),
  };
}
