import { VERBS } from "../../command/find.ts";
import { HOME } from "../../common/home.ts";
import type { ClaudeProvider } from "../../model/settings.ts";
import { EVENTS } from "../../pipeline/1-parse-event.ts";
import { SIGN_INS, type SignIn } from "./sign-in.ts";

export const WORKFLOW_PATHS = [".github/workflows/council.yml", ".github/workflows/council.yaml"] as const;

export type Features = { auto?: boolean | undefined; gate?: boolean | undefined };
export type Wishes = Features & { provider?: ClaudeProvider; enterpriseServer?: boolean };

/** A label's review has no use for these. */
const EVERY_PULL_ONLY = ["opened", "edited", "closed"];

/** The events that must start the workflow, with their actions. */
export function eventsFor({ auto, gate }: Features): Record<string, readonly string[]> {
  const { merge_group, ...others } = EVENTS;
  if (gate) return EVENTS;
  if (auto) return others;
  return { ...others, pull_request: EVENTS.pull_request.filter((action) => !EVERY_PULL_ONLY.includes(action)) };
}

const indented = (lines: string[], spaces: number): string => lines.map((line) => " ".repeat(spaces) + line).join("\n");
const expression = (text: string): string => `\${{ ${text} }}`;

const hasCommand = (field: string): string => VERBS.map((verb) => `contains(${field}, '/${verb}')`).join(" || ");

const LABELLED_PULL = [
  "|| (github.event_name == 'pull_request' && !github.event.label",
  "  && (contains(github.event.pull_request.labels.*.name, 'council') || contains(github.event.pull_request.labels.*.name, 'huddle')))",
];

/** An edit matters only when it gives the pull request a new base. */
const EVERY_PULL = [
  "|| (github.event_name == 'pull_request' && !github.event.label",
  "  && (github.event.action != 'edited' || github.event.changes.base))",
];

const condition = ({ auto, gate }: Features): string[] => [
  "(github.event.sender.type != 'Bot'",
  `  && (${hasCommand("github.event.comment.body")}`,
  `  || ${hasCommand("github.event.review.body")}))`,
  `|| contains(fromJSON('["council", "huddle"]'), github.event.label.name)`,
  ...(auto || gate ? EVERY_PULL : LABELLED_PULL),
  ...(gate ? ["|| github.event_name == 'merge_group'"] : []),
];

function concurrency({ gate, enterpriseServer }: Wishes): string[] {
  const numbers = "github.event.issue.number || github.event.pull_request.number";
  const conversation = gate ? `${numbers} || github.event.merge_group.head_sha` : numbers;
  return [
    "group: >-",
    `  council-${expression(conversation)}-\${{`,
    `  (github.event.comment.body == '/council cancel' || startsWith(toJSON(github.event.comment.body), '"/council cancel\\')`,
    `  || startsWith(toJSON(github.event.comment.body), '"/council cancel \\')) && github.run_id || 'queue' }}`,
    // This key makes the whole workflow invalid on Enterprise Server.
    ...(enterpriseServer ? [] : ["queue: max"]),
  ];
}

const fromVariable = (key: string, variable: string): string => `    ${key}: ${expression(`vars.${variable}`)}`;

const signInStep = ({ uses, inputs }: SignIn): string[] => [
  "# A fork and Dependabot get no token to sign in with, and a merge group calls no model.",
  "- if: >-",
  "    github.event_name != 'merge_group' && github.event.sender.login != 'dependabot[bot]'",
  "    && (!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository)",
  `  uses: ${uses}`,
  "  with:",
  ...Object.entries(inputs).map(([input, variable]) => fromVariable(input, variable)),
];

function steps(provider: ClaudeProvider): string[] {
  const council = [`- uses: ${HOME}@v0`, "  with:"];
  if (provider === "anthropic")
    return [...council, `    anthropic-api-key: ${expression("secrets.ANTHROPIC_API_KEY")}`];
  const signIn = SIGN_INS[provider];
  const env = signIn.env.map((variable) => fromVariable(variable, variable));
  return [...signInStep(signIn), ...council, `    provider: ${provider}`, "  env:", ...env];
}

/** The workflow that `council init` writes. A test keeps the README's copy the same as the plain one. */
export function workflowFor(wishes: Wishes): string {
  const { gate, enterpriseServer, provider = "anthropic" } = wishes;
  const events = Object.entries(eventsFor(wishes)).map(
    ([name, actions]) => `${name}: { types: [${actions.join(", ")}] }`,
  );
  const statuses = gate ? "write" : "read";
  const oidc = provider === "anthropic" ? "" : ", id-token: write";
  return `name: Council
on:
${indented(events, 2)}
permissions: { contents: read, checks: read, statuses: ${statuses}, issues: write, pull-requests: write${oidc} }
jobs:
  council:
    # Other comments and labels start no runner. If your config maps more labels, name them beside these two.
    if: >-
${indented(condition(wishes), 6)}
    # One queue for each conversation. A cancel gets a group of its own, and so does not wait.
    concurrency:
${indented(concurrency(wishes), 6)}
    runs-on: ${enterpriseServer ? "self-hosted" : "ubuntu-latest"}
    timeout-minutes: 60
    steps:
${indented(steps(provider), 6)}
`;
}
