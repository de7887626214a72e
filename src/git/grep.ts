import type { FoundLine, Literals } from "../packet/ports.ts";
import { gitLines } from "./git.ts";

/** Whatever the user's git config or the change's attributes say, the output has one form. */
const GREP = [
  "grep",
  "--fixed-strings",
  "--text",
  "-z",
  "-H",
  "--no-color",
  "--no-line-number",
  "--no-column",
  "--no-recurse-submodules",
];

/** With neither a commit nor `untracked`, the tracked files are searched as they are on disk. */
export type Where = { paths: string[]; commit?: string; untracked?: boolean };

export async function* grep(
  root: string,
  { anyOf, ignoreCase }: Literals,
  { paths, commit, untracked }: Where,
): AsyncGenerator<FoundLine[]> {
  if (paths.length === 0) return;
  const args = [...GREP, ...(anyOf.length > 0 ? anyOf : [""]).flatMap((literal) => ["-e", literal])];
  if (ignoreCase) args.push("--ignore-case");
  if (untracked) args.push("--untracked");
  if (commit) args.push(commit);
  const prefix = commit ? `${commit}:` : "";
  for await (const rows of gitLines(root, ...args, "--", ...paths)) {
    yield rows.map((row) => {
      const end = row.indexOf("\0");
      return { path: row.slice(prefix.length, end), line: row.slice(end + 1).replace(/^\ufeff|\r$/g, "") };
    });
  }
}
