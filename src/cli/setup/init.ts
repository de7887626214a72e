import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { DOCS_URL, HOME, IS_PUBLISHED } from "../../common/home.ts";
import { unique } from "../../common/lists.ts";
import { CONFIG_PATHS } from "../../config/parse.ts";
import type { Config } from "../../config/schema.ts";
import { loadConfig, readConfig } from "../../pipeline/2-load-config.ts";
import { findParents } from "../github.ts";
import type { Options } from "../options.ts";
import { printText } from "../output.ts";
import { findRemote, isEnterpriseServer } from "../remote.ts";
import { type File, findRoot, readSetup } from "./files.ts";
import { featuresOf, misfitsOf, providerIn } from "./misfits.ts";
import { readWorkflow } from "./read-workflow.ts";
import { SIGN_INS } from "./sign-in.ts";
import { type Features, type Wishes, WORKFLOW_PATHS, workflowFor } from "./workflow.ts";

function configFor({ auto, gate }: Features): string {
  const lines = [
    `# yaml-language-server: $schema=https://raw.githubusercontent.com/${HOME}/v0/council.schema.json`,
    `# Every setting is optional: ${DOCS_URL}/config.md`,
    ...(auto ? ["auto: true # review every pull request"] : []),
    ...(gate ? ["gate: blocker # the commit status council/review fails on a blocker"] : []),
    "budget:",
    "  per_run: 5 # dollars",
    "  per_day: 20 # dollars for one pull request or issue",
    "ignore: [] # paths that are never reviewed, as in .gitignore",
  ];
  return `${lines.join("\n")}\n`;
}

function accessSteps({ provider = "anthropic" }: Wishes): string[] {
  if (provider === "anthropic") return ["Add your key as a secret: gh secret set ANTHROPIC_API_KEY"];
  const { trust, inputs, env } = SIGN_INS[provider];
  return [trust, `Set these with \`gh variable set NAME\`: ${unique([...Object.values(inputs), ...env]).join(", ")}`];
}

function nextSteps(wishes: Wishes, misfits: string[]): string {
  const publish = `Publish your own copy of Council, and put its name in place of ${HOME}:
       gh repo create OWNER/council --public --source PATH/TO/COUNCIL --remote mine --push
       gh workflow run release.yml --repo OWNER/council`;
  const steps = [
    ...(IS_PUBLISHED ? [] : [publish]),
    ...accessSteps(wishes),
    ...(wishes.enterpriseServer ? ["This is Enterprise Server: check that `runs-on` names one of your runners."] : []),
    ...misfits.map((misfit) => `Change the workflow. ${misfit}`),
    "Check the set-up with `council doctor`.",
    "Commit these files and merge them into the default branch.",
    wishes.auto ? "Open a pull request." : "Comment /council on a pull request.",
    ...(wishes.gate ? ["Once it has passed, require the status council/review in the branch's rules."] : []),
  ];
  return `\nWhat is left:\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}`;
}

async function keepOrWrite(root: string, existing: File | undefined, fresh: File): Promise<void> {
  if (existing) return printText(`Kept ${existing.path}, which is already there.`);
  await mkdir(dirname(join(root, fresh.path)), { recursive: true });
  await writeFile(join(root, fresh.path), fresh.text, { flag: "wx" });
  printText(`Wrote ${fresh.path}`);
}

function lackingInConfig(config: Config, { auto, gate }: Options): string[] {
  const features = featuresOf(config);
  return [
    ...(auto && !features.auto ? ["Add `auto: true` to the config."] : []),
    ...(gate && !features.gate ? ["Add `gate: blocker` to the config."] : []),
  ];
}

function lackingInWorkflow({ path, text }: File, config: Config, { provider }: Options): string[] {
  const workflow = readWorkflow(text);
  const hasProvider = !provider || providerIn(workflow) === provider;
  const fits = hasProvider && misfitsOf(workflow, config).length === 0;
  return fits ? [] : [`Delete ${path} and run this again, or change it as \`council doctor\` then says.`];
}

/** Writes what is missing, and overwrites nothing. It fails if a file that it kept lacks what was asked for. */
export async function init(options: Options): Promise<number> {
  const root = await findRoot();
  if (!root)
    throw new Failure(
      "This is not a git checkout.",
      "Run `council init` in the repository that Council should review.",
    );
  const [existing, origin, parents] = await Promise.all([readSetup(root), findRemote("origin"), findParents()]);
  const freshConfig = { path: CONFIG_PATHS[0], text: configFor(options) };
  const config = await readConfig((existing.config ?? freshConfig).text, parents);
  const configured = featuresOf(config);
  const wishes = {
    auto: options.auto || configured.auto,
    gate: options.gate || configured.gate,
    provider: options.provider,
    enterpriseServer: isEnterpriseServer(origin, process.env.GITHUB_API_URL),
  };
  const freshWorkflow = { path: WORKFLOW_PATHS[0], text: workflowFor(wishes) };
  await keepOrWrite(root, existing.workflow, freshWorkflow);
  await keepOrWrite(root, existing.config, freshConfig);

  const lacking = lackingInConfig(config, options);
  if (existing.workflow && Object.keys(options).length > 0) {
    const { auto, gate } = loadConfig(configFor(wishes));
    lacking.push(...lackingInWorkflow(existing.workflow, { ...config, auto, gate }, options));
  }
  if (lacking.length > 0) throw new Failure("What you asked for is not set up yet.", lacking.join(" "));
  // A fresh workflow knows nothing of the config's own labels, or of its other vendors' keys.
  const misfits = existing.workflow ? [] : misfitsOf(readWorkflow(freshWorkflow.text), config);
  printText(nextSteps(wishes, misfits));
  return 0;
}
