import { unique } from "../../common/lists.ts";
import type { Config } from "../../config/schema.ts";
import { GATE } from "../../github/pull-state.ts";
import { providerOf } from "../../model/settings.ts";
import { labelCommands } from "../../pipeline/2-load-config.ts";
import { modelsIn } from "../../pipeline/seat-models.ts";
import { lets } from "./expression.ts";
import type { Workflow } from "./read-workflow.ts";
import { SIGN_INS } from "./sign-in.ts";
import { eventsFor, type Features } from "./workflow.ts";

// Each function gives the ways in which a workflow and a config do not fit, as sentences that say what to change.

export const featuresOf = ({ auto, gate }: Config): Features => ({ auto: Boolean(auto), gate: gate !== "off" });

const featureName = ({ gate }: Features): string => (gate ? "`gate`" : "`auto`");

function missingPermissions({ permissions, actions }: Workflow, { gate }: Features): string[] {
  const signsIn = Object.values(SIGN_INS).some(({ uses }) =>
    actions.some((each) => each.startsWith(uses.replace(/@.*/, "@"))),
  );
  const writes = ["issues", "pull-requests", ...(gate ? ["statuses"] : []), ...(signsIn ? ["id-token"] : [])];
  const levelOf = (scope: string): string | undefined =>
    typeof permissions === "string" ? permissions.replace("-all", "") : permissions[scope];
  const missing = writes.filter((scope) => levelOf(scope) !== "write").map((scope) => `${scope}: write`);
  if (!["read", "write"].includes(levelOf("contents") ?? "")) missing.unshift("contents: read");
  return missing.length > 0 ? [`Under \`permissions\`, add ${missing.join(", ")}.`] : [];
}

/** Without `types`, a pull request starts a workflow on these alone. Other events start it on all. */
const DEFAULT_PULL_ACTIONS = ["opened", "synchronize", "reopened"];

function listens({ on }: Workflow, event: string, action: string): boolean {
  const isPull = event === "pull_request";
  const trigger = on[event] ?? (isPull ? on.pull_request_target : undefined);
  if (!trigger) return false;
  return (trigger.types ?? (isPull ? DEFAULT_PULL_ACTIONS : [action])).includes(action);
}

function missingEvents(workflow: Workflow, features: Features): string[] {
  if (!features.auto && !features.gate) return [];
  const { pull_request = [], merge_group = [] } = eventsFor(features);
  return Object.entries({ pull_request, merge_group }).flatMap(([event, actions]) => {
    const missing = actions.filter((action) => !listens(workflow, event, action));
    if (missing.length === 0) return [];
    return [`For ${featureName(features)}, \`on\` needs \`${event}\` with the types ${missing.join(", ")}.`];
  });
}

/** An `if` that turns away even a command hangs on things that are not known here, and is taken on trust. */
function turnsAway({ condition, on }: Workflow, name: string, event: object): boolean {
  const eventName =
    name === "pull_request" && !on.pull_request && on.pull_request_target ? "pull_request_target" : name;
  const sender = { login: "someone", type: "User" };
  const command = { event_name: "issue_comment", event: { action: "created", sender, comment: { body: "/council" } } };
  try {
    return lets(condition, command) && !lets(condition, { event_name: eventName, event: { sender, ...event } });
  } catch {
    return false;
  }
}

const OPENED = { action: "opened", pull_request: { number: 1, labels: [] } };
const MERGE_GROUP = { action: "checks_requested", merge_group: { head_sha: "0" } };

function turnedAway(workflow: Workflow, config: Config, features: Features): string[] {
  const labels = [...labelCommands(config).keys()].filter((name) =>
    turnsAway(workflow, "issues", { action: "labeled", label: { name } }),
  );
  const skipped = labels.map((name) => `the label \`${name}\``);
  if ((features.auto || features.gate) && turnsAway(workflow, "pull_request", OPENED))
    skipped.push("a pull request with no label");
  if (features.gate && turnsAway(workflow, "merge_group", MERGE_GROUP)) skipped.push("a merge group");
  return skipped.length > 0 ? [`The job's \`if\` must let through ${skipped.join(", and ")}.`] : [];
}

/** A workflow that was written for a feature which the config leaves off looks installed, and does nothing. */
function unusedEvents(workflow: Workflow, { auto, gate }: Features): string[] {
  if (!gate && workflow.on.merge_group)
    return ["It listens to `merge_group`, but no status is written until the config has `gate: blocker`."];
  const startsOnEveryPull = listens(workflow, "pull_request", "opened") && !turnsAway(workflow, "pull_request", OPENED);
  if (!auto && !gate && startsOnEveryPull)
    return ["It starts on every pull request, but none is reviewed until the config has `auto: true`."];
  return [];
}

const KEYS: Record<string, { input?: string; variable: string }> = {
  anthropic: { input: "anthropic-api-key", variable: "ANTHROPIC_API_KEY" },
  openai: { input: "openai-api-key", variable: "OPENAI_API_KEY" },
  compatible: { variable: "COMPATIBLE_BASE_URL" },
};

/** Nothing when an expression chooses it. */
export function providerIn({ inputs, env }: Workflow): string | undefined {
  const provider = inputs.provider || env.COUNCIL_PROVIDER || "anthropic";
  return provider.includes("${{") ? undefined : provider;
}

function missingKeys(workflow: Workflow, config: Config): string[] {
  const claude = providerIn(workflow);
  if (!claude) return [];
  const providers = unique(modelsIn(config).map((id) => providerOf({ COUNCIL_PROVIDER: claude }, id)));
  return providers.flatMap((provider) => {
    const key = KEYS[provider];
    if (!key || workflow.env[key.variable] || workflow.inputs[key.input ?? ""]) return [];
    const needed = key.input ? `the input \`${key.input}\`` : `\`${key.variable}\` in its \`env\``;
    return [`For the config's models, Council's step needs ${needed}.`];
  });
}

function clashingJob({ jobNames }: Workflow, { gate }: Features): string[] {
  const clashes = gate && jobNames.some((name) => name.toLowerCase() === GATE);
  return clashes ? [`Rename the job \`${GATE}\`: the commit status has that name.`] : [];
}

export function misfitsOf(workflow: Workflow, config: Config): string[] {
  const features = featuresOf(config);
  return [
    ...missingPermissions(workflow, features),
    ...missingEvents(workflow, features),
    ...turnedAway(workflow, config, features),
    ...unusedEvents(workflow, features),
    ...missingKeys(workflow, config),
    ...clashingJob(workflow, features),
  ];
}
