import { flagRows } from "../pipeline/help.ts";
import { OPTIONS } from "./arguments.ts";

const COMMANDS: [string, string][] = [
  ["council [topic]", "Review this branch and its uncommitted work, or ask a question"],
  ["council huddle [topic]", "Hold a Six Thinking Hats meeting"],
  ["council init", "Write the workflow and a config for this repository"],
  ["council doctor", "Check the key, the models, the token and the config"],
  ["council serve", "Start the GitHub App"],
];

const rows = (entries: [string, string][]): string =>
  entries.map(([name, about]) => `  ${name.padEnd(26)}${about}`).join("\n");

export function usage(): string {
  const options = Object.entries(OPTIONS).map(([name, { hint, about }]): [string, string] => [
    `--${name} ${hint}`,
    about,
  ]);
  return `Usage\n${rows(COMMANDS)}\n\nOptions\n${rows(options)}\n\nFlags, as in a comment\n${rows(flagRows())}`;
}
