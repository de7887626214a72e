/** Where teams and their tools keep architecture decision records. */
export const ADR_FOLDERS = [
  "adr",
  "adrs",
  "decisions",
  "architecture/decisions",
  "doc/adr",
  "doc/decisions",
  "doc/architecture/decisions",
  "docs/adr",
  "docs/ADR",
  "docs/adrs",
  "docs/decisions",
  "docs/architecture/adr",
  "docs/architecture/decisions",
];

/** The file in which adr-tools names a folder of the team's own choice. */
export const ADR_POINTER = ".adr-dir";

/** The folder that the pointer's text names, as a list of none or one. */
export function foldersNamedBy(pointer: string | null | undefined): string[] {
  const folder = (pointer ?? "").trim().replace(/^\.\/|\/$/g, "");
  return folder ? [folder] : [];
}
