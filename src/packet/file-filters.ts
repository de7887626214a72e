import { posix } from "node:path";
import ignore from "ignore";
import { splitLines } from "../common/text.ts";
import type { ChangedFile } from "./ports.ts";

const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|[^/]*\.(lock|lockb|lockfile|lock\.hcl))$/;
const GENERATED =
  /(^|\/)(node_modules|dist|__generated__)\/|\.(min\.(js|css)|(js|css|ts)\.map|pb\.go|generated\.\w+)$|_pb2\.py$/;
const GENERATED_HEADER = /@generated\b|Code generated .* DO NOT EDIT/;

export const isLockfile = (path: string): boolean => LOCKFILE.test(path);

/** Matches paths against gitignore-style patterns. */
export function matcher(patterns: readonly string[]): (path: string) => boolean {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    patterns.map((pattern) => pattern.replace(/^\.\//, "")),
  );
  return (path) => rules.ignores(path);
}

/** `linguist-generated` for a path, from `.gitattributes` files, outermost first. The last rule that applies wins. */
export function linguist(files: Map<string, string>): (path: string) => boolean | undefined {
  const rules = [...files].flatMap(([file, text]) =>
    splitLines(text).flatMap((line) => {
      const [pattern = "", ...attributes] = line.trim().split(/\s+/);
      const attribute = attributes.findLast((each) => /^[-!]?linguist-generated(=|$)/.test(each));
      if (!attribute || pattern.startsWith("#")) return [];
      const folder = posix.dirname(file) === "." ? "" : `${posix.dirname(file)}/`;
      return { folder, matches: matcher([pattern]), generated: !/^[-!]|=false$/.test(attribute) };
    }),
  );
  return (path) =>
    rules.findLast(({ folder, matches }) => path.startsWith(folder) && matches(path.slice(folder.length)))?.generated;
}

/** A header counts only when the change did not write it, or any change could excuse itself from review. */
const looksGenerated = ({ path, hunks }: ChangedFile, text: string): boolean =>
  GENERATED.test(path) ||
  (GENERATED_HEADER.test(text.slice(0, 400)) &&
    !hunks[0]?.lines.some((line) => line[0] === "+" && GENERATED_HEADER.test(line)));

/** Why nobody would review this file, if there is a reason. */
export function reasonToLeaveOut(
  file: ChangedFile,
  text: string,
  markedGenerated: boolean | undefined,
): string | undefined {
  if (isLockfile(file.path)) return "lockfile";
  if (markedGenerated ?? looksGenerated(file, text)) return "generated";
  if (file.opaque === "binary") return "binary";
  if (file.hunks[0]?.lines.every((line) => /^[-+]Subproject commit /.test(line))) return "submodule";
  return undefined;
}

/** Why a file that deserves a review cannot be read, if there is a reason. */
export function reasonUnreadable({ opaque, hunks }: ChangedFile): string | undefined {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (opaque) return opaque;
  // Source that only mentions the replacement character has it inside quotes or a pattern, not inside a word.
  return lines.some((line) => /\w\ufffd|\ufffd\w/.test(line)) ? "not UTF-8" : undefined;
}

export const SENSITIVE =
  /auth(?!or(?!i[sz]))|login|passw|secret|token|crypt|permission|session|security|saniti[sz]|oauth|jwt|payment|billing/i;
export const OPERATIONAL =
  /(^|\/)(\.github\/workflows|deploy|infra|k8s|helm|terraform|migrations?)\/|Dockerfile|docker-compose|\.tf$/i;
export const SECONDARY =
  /(^|\/)(tests?|__tests__|spec|docs?|examples?|fixtures?)\/|\.(test|spec)\.|\.(md|txt|rst|snap|svg|csv)$/i;

/** Higher is riskier. It orders the reading when the budget may not cover it all. */
export function riskOf(path: string): number {
  if (SECONDARY.test(path)) return 0;
  return SENSITIVE.test(path) ? 3 : OPERATIONAL.test(path) ? 2 : 1;
}
