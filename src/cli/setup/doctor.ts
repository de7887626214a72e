import { explain, Failure } from "../../common/failure.ts";
import { unique } from "../../common/lists.ts";
import type { Config } from "../../config/schema.ts";
import { checkModel } from "../../model/check.ts";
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

/** The models are checked on the workflow's cloud, unless the terminal chooses a provider. */
function cloudToCheck(workflow: File | undefined): string | undefined {
  if (process.env.COUNCIL_PROVIDER || !workflow) return undefined;
  try {
    const provider = providerIn(readWorkflow(workflow.text));
    return provider === "anthropic" ? undefined : provider;
  } catch {
    return undefined; // The workflow's own check says what is wrong with it.
  }
}

/** A review never takes its provider from a file, so passing checks say nothing yet about one in this terminal. */
const terminalNote = (cloud: string): string =>
  `note  The models were checked on ${cloud}, as in the workflow. A review in this terminal or a hook goes to Anthropic until you set COUNCIL_PROVIDER=${cloud}.`;

/** Checks the set-up and writes nothing. It spends nothing either, unless it is `--live`. */
export async function doctor({ live }: Options): Promise<number> {
  const root = (await findRoot()) ?? process.cwd();
  const files = await readSetup(root);
  const loading = readConfig(files.config?.text, await findParents());
  // A config with a mistake should not hide the other problems, so the defaults stand in for it.
  const config = await loading.catch(() => loadConfig(undefined));
  const cloud = cloudToCheck(files.workflow);
  const env = cloud ? { ...process.env, COUNCIL_PROVIDER: cloud } : process.env;
  const tools = live ? reviewTools(root) : [];
  const checks = await Promise.all([
    run("Config", async () => describeConfig(files.config, await loading)),
    ...modelsIn(config).map((id) => run("Model", () => checkModel(env, id, { live, tools }))),
    run("Token", checkToken),
    run("Workflow", () => checkWorkflow(files.workflow, config)),
  ]);
  printText(unique(checks.map(({ line }) => line)).join("\n"));
  if (cloud) printText(terminalNote(cloud));
  return checks.every(({ passed }) => passed) ? 0 : 1;
}
