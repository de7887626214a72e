import { explain, Failure } from "../../common/failure.ts";
import { unique } from "../../common/lists.ts";
import type { Config } from "../../config/schema.ts";
import { checkModel } from "../../model/check.ts";
import type { Env } from "../../model/settings.ts";
import { loadConfig, readConfig } from "../../pipeline/2-load-config.ts";
import { modelsIn } from "../../pipeline/seat-models.ts";
import { findParents } from "../github.ts";
import type { Options } from "../options.ts";
import { printText } from "../output.ts";
import { checkToken } from "./check-token.ts";
import { type File, findRoot, readSetup } from "./files.ts";
import { misfitsOf, providerIn } from "./misfits.ts";
import { readWorkflow } from "./read-workflow.ts";
import { reviewTools } from "./review-tools.ts";

type Finished = { passed: boolean; line: string };

/** A check gives what it found, or throws what to fix. */
async function run(name: string, check: () => string | Promise<string>): Promise<Finished> {
  try {
    return { passed: true, line: `ok    ${name}: ${await check()}.` };
  } catch (error) {
    const { cause, fix } = explain(error);
    const sentence = cause.replace(/(?<![.?])$/, ".");
    return { passed: false, line: [`FAIL  ${name}: ${sentence}`, ...fix.split("\n")].join("\n      ") };
  }
}

function describeConfig(file: File | undefined, config: Config): string {
  if (!file) return "there is none, so the defaults apply";
  if (!config.extends) return "it is valid";
  return `it is valid, on top of that of ${config.extends}. If that is private, the Action needs \`config-token\``;
}

function checkWorkflow(file: File | undefined, config: Config): string {
  if (!file) return "there is none. The App and the CLI need none, and `council init` writes one for the Action";
  const misfits = misfitsOf(readWorkflow(file.text), config);
  if (misfits.length > 0) throw new Failure("it does not fit the config.", misfits.join("\n"));
  return "its events, permissions and inputs fit the config";
}

/** The models are checked on the workflow's provider, unless the terminal chooses one. */
function environmentFor(workflow: File | undefined): Env {
  if (process.env.COUNCIL_PROVIDER || !workflow) return process.env;
  try {
    return { ...process.env, COUNCIL_PROVIDER: providerIn(readWorkflow(workflow.text)) };
  } catch {
    return process.env; // The workflow's own check says what is wrong with it.
  }
}

/** Checks the set-up and writes nothing. It spends nothing either, unless it is `--live`. */
export async function doctor({ live }: Options): Promise<number> {
  const root = (await findRoot()) ?? process.cwd();
  const files = await readSetup(root);
  const loading = readConfig(files.config?.text, await findParents());
  // A config with a mistake should not hide the other problems, so the defaults stand in for it.
  const config = await loading.catch(() => loadConfig(undefined));
  const env = environmentFor(files.workflow);
  const tools = live ? reviewTools(root) : [];
  const checks = await Promise.all([
    run("Config", async () => describeConfig(files.config, await loading)),
    ...modelsIn(config).map((id) => run("Model", () => checkModel(env, id, { live, tools }))),
    run("Token", checkToken),
    run("Workflow", () => checkWorkflow(files.workflow, config)),
  ]);
  printText(unique(checks.map(({ line }) => line)).join("\n"));
  return checks.every(({ passed }) => passed) ? 0 : 1;
}
