import { MODES } from "../modes/table.ts";
import { flagRows } from "../pipeline/help.ts";
import { REVIEW, SUBCOMMANDS, type Subcommand, titleOf } from "./commands.ts";
import { hintOf, OPTIONS } from "./options.ts";

type Row = [name: string, about: string];

const EXIT_CODES: Row[] = [
  ["0", "Done. Without --fail-on, whatever was found"],
  ["1", "It could not run or finish; with --fail-on, the change is unreviewed"],
  ["2", "With --fail-on, there is such a finding"],
];

const OWN_SWITCHES: Row[] = [
  ["council COMMAND --help", "Show that command's options"],
  ["council --version", "Print the version"],
];

function section(title: string, rows: Row[]): string {
  if (rows.length === 0) return "";
  const width = Math.max(...rows.map(([name]) => name.length)) + 2;
  return [title, ...rows.map(([name, about]) => `  ${name.padEnd(width)}${about}`)].join("\n");
}

const commandRow = (subcommand: Subcommand): Row => [
  `${titleOf(subcommand)}${subcommand.verb ? " [topic]" : ""}`,
  subcommand.about,
];

function flagsFor({ verb }: Subcommand): Row[] {
  const names = MODES.filter((mode) => mode.verb === verb).flatMap(({ by, accepts }) => [...by, ...accepts]);
  return flagRows().filter(([flag]) => names.some((name) => flag.split(" ")[0] === `--${name}`));
}

/** A subcommand's own help. That of `council` alone also lists the others. */
export function usage(subcommand: Subcommand): string {
  const others = subcommand === REVIEW ? [...SUBCOMMANDS.map(commandRow), ...OWN_SWITCHES] : [];
  const options = subcommand.options.map((name): Row => [`--${name} ${hintOf(name) ?? ""}`, OPTIONS[name].about]);
  const sections = [
    section("Usage", [commandRow(subcommand), ...others]),
    section("Options", options),
    section("Flags, as in a comment", flagsFor(subcommand)),
    section("Exit code", subcommand.options.includes("fail-on") ? EXIT_CODES : []),
  ];
  return sections.filter(Boolean).join("\n\n");
}
