import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CLI = join(ROOT, "dist/cli/council.js");
export const API_KEY = "test-key-0123456789";

/** Runs a program with only the variables given, so that no real key or token can reach it. */
export function runProgram(command, args, { env = {}, cwd = ROOT, input = "", onSpawn = undefined } = {}) {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  onSpawn?.(child);
  return new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
}

export const runCli = ({ gh, model }, args, { env = {}, cli = CLI, ...options } = {}) =>
  runProgram(process.execPath, [cli, ...args], {
    env: {
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: model.url,
      GITHUB_API_URL: gh.url,
      GITHUB_TOKEN: gh.tokenFor("alice"),
      ...env,
    },
    ...options,
  });

/** Runs the bundled Action as the runner would. */
export async function runAction({ gh, model }, { name, payload }, { env = {}, root = ROOT, ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "council-action-"));
  const [event, output, summary] = ["event", "output", "summary"].map((file) => join(folder, file));
  writeFileSync(event, JSON.stringify(payload));
  for (const file of [output, summary]) writeFileSync(file, "");
  const result = await runProgram(process.execPath, [join(root, "dist/action/index.mjs")], {
    cwd: folder,
    env: {
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: event,
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_API_URL: gh.url,
      ANTHROPIC_BASE_URL: model.url,
      "INPUT_GITHUB-TOKEN": "token",
      "INPUT_ANTHROPIC-API-KEY": API_KEY,
      ...env,
    },
    ...options,
  });
  const pairs = [...readFileSync(output, "utf8").matchAll(/^(.+)<<(.+)\n([\s\S]*?)\n\2$/gm)];
  const outputs = Object.fromEntries(pairs.map(([, key, , value]) => [key, value]));
  const written = readFileSync(summary, "utf8");
  rmSync(folder, { recursive: true });
  return { ...result, outputs, summary: written };
}
