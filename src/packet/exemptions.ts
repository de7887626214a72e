import type { Ignore } from "ignore";
import { linesMarked } from "../common/diff.ts";
import { splitLines } from "../common/text.ts";
import type { MarkedGenerated } from "./attributes.ts";
import { isLockfile } from "./file-filters.ts";
import { findRealMedia, hasMediaName } from "./media.ts";
import { type Change, type ChangedFile, type Code, FILE_MODES } from "./ports.ts";

/** `dist` is also a name for hand-written code, so it counts only outside `src`, and for what a bundler writes. */
const BUNDLED = /^(?!(.*\/)?src\/(.*\/)?dist\/)(.*\/)?dist\/.*\.([cm]?js|d\.[cm]?ts|css|html|map)$/;
const GENERATED_NAME =
  /(^|\/)(node_modules|__generated__)\/|\.(min\.(js|css)|(js|css|ts)\.map|pb\.go|generated\.\w+)$|_pb2\.py$/;

const hasGeneratedName = (path: string): boolean => GENERATED_NAME.test(path) || BUNDLED.test(path);

const COMMENT_START = /^\s*(\/\/+|\/?\*+|#+|--|;+|<!--|<\?(php|xml)|$)\s*/;
/** A comment that says so of its own file. A generator's comment only mentions the words. */
const SAYS_GENERATED =
  /^(This file (is|was) (automatically )?)?@generated(\W*$| (by|from|SignedSource)\b)|^Code generated .* DO NOT EDIT\W*$/;
const HEADER_CHARS = 400;

/** Only above the first line of code, below which it may be a generator's template. */
function hasHeader(text = ""): boolean {
  for (const line of splitLines(text.slice(0, HEADER_CHARS))) {
    if (!COMMENT_START.test(line)) return false;
    if (SAYS_GENERATED.test(line.replace(COMMENT_START, ""))) return true;
  }
  return false;
}

/** Both names of a renamed file must be exempt, or moving a file would hide that it left or arrived. */
export const bothPaths = ({ path, oldPath }: ChangedFile): string[] => (oldPath ? [path, oldPath] : [path]);

/** A `!` pattern asks for a review of what would be exempt by default. */
const isAskedFor = (file: ChangedFile, ignored: Ignore): boolean =>
  bothPaths(file).some((path) => ignored.test(path).unignored);

/** The exemptions that need only a file's name. */
export function exemptionByName(file: ChangedFile, ignored: Ignore): string | undefined {
  if (bothPaths(file).every((path) => ignored.ignores(path))) return "ignored by config";
  if (bothPaths(file).every(isLockfile) && !isAskedFor(file, ignored)) return "lockfile";
  return undefined;
}

/** The files that look generated, and already did on the default branch. */
async function findGenerated(
  { repository, trusted }: Code,
  files: ChangedFile[],
  texts: Map<string, string>,
): Promise<string[]> {
  const older = files.filter(({ status }) => status === "modified" || status === "removed");
  const textOf = ({ path, status, hunks }: ChangedFile): string | undefined =>
    status === "removed" ? linesMarked(hunks, "-").join("\n") : texts.get(path);
  const named = older.filter(({ path }) => hasGeneratedName(path)).map(({ path }) => path);
  const headed = older
    .filter((file) => !hasGeneratedName(file.path) && hasHeader(textOf(file)))
    .map(({ path }) => path);
  const [existing, trustedTexts] = await Promise.all([
    repository.entries(trusted, named),
    repository.readMany(trusted, headed),
  ]);
  return [...existing.keys(), ...headed.filter((path) => hasHeader(trustedTexts.get(path)))];
}

/** Whether a renamed file comes from where nothing is reviewed, so that nobody has read what it holds. */
export function leavesExemption({ oldPath }: ChangedFile, ignored: Ignore, marked: MarkedGenerated): boolean {
  if (!oldPath) return false;
  return ignored.ignores(oldPath) || isLockfile(oldPath) || (marked(oldPath) ?? hasGeneratedName(oldPath));
}

type Evidence = { ignored: Ignore; marked: MarkedGenerated; texts: Map<string, string> };

/** The exemptions that depend on what a file holds, or on the default branch: by path, the reason. */
export async function findExemptions(
  subject: Code,
  { commit, files }: Change,
  { ignored, marked, texts }: Evidence,
): Promise<Map<string, string>> {
  const ordinary = files.filter(({ mode }) => mode !== FILE_MODES.link && mode !== FILE_MODES.submodule);
  const mayBeGenerated = ordinary.filter((file) => !isAskedFor(file, ignored));
  const unmarked = mayBeGenerated.filter(({ path }) => marked(path) === undefined);
  const markedGenerated = mayBeGenerated.filter((file) => bothPaths(file).every(marked)).map(({ path }) => path);

  const mayBeMedia = ordinary.filter((file) => file.hunks.length === 0 && bothPaths(file).every(hasMediaName));
  const removedMedia = mayBeMedia.filter(({ status }) => status === "removed").map(({ path }) => path);
  const toCheck = mayBeMedia.filter(({ status }) => status !== "removed").map(({ path }) => path);

  const [generated, media] = await Promise.all([
    findGenerated(subject, unmarked, texts),
    findRealMedia(subject.repository, commit, toCheck),
  ]);
  return new Map([
    ...[...removedMedia, ...media].map((path) => [path, "media"] as const),
    ...[...markedGenerated, ...generated].map((path) => [path, "generated"] as const),
  ]);
}
