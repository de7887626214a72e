import { stripVTControlCharacters } from "node:util";
import { applyPatch } from "diff";
import { linesBefore, rowsOf } from "../common/diff.ts";
import { Failure } from "../common/failure.ts";
import { isUnder } from "../common/paths.ts";
import { readEach } from "../common/read-each.ts";
import { splitLines } from "../common/text.ts";
import type { ChangedFile, Repository } from "../packet/ports.ts";
import { parseDiff } from "./patch.ts";

const MAIL_SIGNATURE = /^-- ?\n\d+\.\d+.*$/gm;
const MODE_LINE = /^(index|old|new|deleted)\s.*/gm;
/** What `diff -r` and git say in place of a diff. */
const ONLY_IN = /^Only in (.+?)\/?: (.+)$/gm;
const NOT_SHOWN = /^(?:Binary files|Files|Symbolic links) .+ and (?!\/dev\/null)(?:b\/)?(.+) differ$/gm;
const SUBMODULE = /^Submodule (.+) \w{7,}\.\.\.?\w{7,}\b/gm;

/** Undoes what shells, terminals and editors do to a diff. The code's own line ends and escapes stay. */
function tidied(diff: string): string {
  const uncoloured = diff.includes("\n\u001b[") ? stripVTControlCharacters(diff) : diff;
  const plain = uncoloured.replace(MODE_LINE, (line) => line.replaceAll("\u00a0", " "));
  const isConverted = /^(\+\+\+|diff --git) .*\r/m.test(plain);
  const lineEnds = plain.includes("\n") ? /\r+\n/g : /\r/g;
  const unconverted = isConverted ? plain.replace(lineEnds, "\n") : plain;
  const text = unconverted.replace(MAIL_SIGNATURE, "");
  const end = text.indexOf("\n", text.trimEnd().length);
  // Editors add blank lines at the end, or trim the blank context that the last hunk counts on. Spare ones are ignored.
  return `${end < 0 ? text : text.slice(0, end)}\n\n\n\n\n`;
}

/** The files that a diff names, but does not show. */
function namedOnly(text: string): ChangedFile[] {
  const patterns = /^diff --git /m.test(text) ? [SUBMODULE] : [SUBMODULE, ONLY_IN, NOT_SHOWN];
  const paths = patterns.flatMap((pattern) => [...text.matchAll(pattern)]).map(([, ...pieces]) => pieces.join("/"));
  return paths.map((path) => ({ path, status: "modified", hunks: [], opaque: "no diff is available" }));
}

function refuseRepeats(files: ChangedFile[]): void {
  const seen = new Set<string>();
  for (const { path, oldPath = path } of files) {
    if (seen.has(path) || seen.has(oldPath))
      throw new Failure(
        `The diff is a series of patches, and more than one of them changes ${path}.`,
        "Save the net change with `git diff BASE...HEAD --output=FILE`.",
      );
    seen.add(path);
  }
}

/** The files of a diff that someone saved, as one net change. */
export function filesIn(diff: string): ChangedFile[] {
  const text = tidied(diff);
  if (/^diff --(cc|combined) /m.test(text))
    throw new Failure(
      "The diff is a merge's combined diff, which leaves out most of what the merge brings in.",
      "Save it with `git diff MERGE^ MERGE --output=FILE`.",
    );
  const files = [...parseDiff(text), ...namedOnly(text)];
  if (files.length === 0) throw new Failure("The file holds no diff.", "Make one with `git diff --output=FILE`.");
  refuseRepeats(files);
  return files;
}

function textAfter({ hunks }: ChangedFile, text: string): string {
  const lines = splitLines(text);
  const rows = hunks.flatMap(rowsOf);
  const fits = (side: "old" | "new", other: string): boolean =>
    rows.every((row) => row.mark === other || lines[row[side] - 1] === row.text);
  const sizeOf = (other: string): number => rows.filter(({ mark }) => mark !== other).length;
  // Lines that were added or removed at the very end leave both sides fitting. The longer one is then the true one.
  const isApplied = fits("new", "-") && !(fits("old", "+") && sizeOf("+") > sizeOf("-"));
  const names = { oldFileName: "", newFileName: "", oldHeader: "", newHeader: "" };
  const after = isApplied ? text : applyPatch(text, { ...names, hunks });
  if (after === false) throw new Error("The checkout's copy does not match the diff.");
  return after;
}

/** A saved diff may or may not have been applied to the checkout. Either way, its files read as they would after it, or before it. */
export function withDiffApplied(
  repository: Repository,
  { commit, base }: { commit: string; base: string },
  files: ChangedFile[],
): Repository {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byOldPath = new Map(files.map((file) => [file.oldPath ?? file.path, file]));

  async function readAfter(file: ChangedFile): Promise<string> {
    if (file.opaque) throw new Error("The diff does not show this file.");
    if (file.status === "added") return textAfter(file, "");
    return textAfter(
      file,
      await repository.read(commit, file.path).catch(() => repository.read(commit, file.oldPath ?? file.path)),
    );
  }

  async function read(revision: string, path: string): Promise<string> {
    const changed = revision === commit ? byPath : byOldPath;
    const file = revision === commit || revision === base ? changed.get(path) : undefined;
    if (!file) return repository.read(revision, path);
    if (file.status === (revision === commit ? "removed" : "added")) throw new Error("There is no such file.");
    if (revision === commit) return readAfter(file);
    return linesBefore(splitLines(file.status === "removed" ? "" : await readAfter(file)), file.hunks).join("\n");
  }

  return {
    ...repository,
    read,
    // The base can be the default branch too, whose settings must be its own.
    readMany: (revision, paths) =>
      revision === commit ? readEach(paths, (path) => read(revision, path)) : repository.readMany(revision, paths),
    async *linesWith(revision, literals, folder) {
      if (revision === commit) {
        const changed = files.filter(({ path }) => isUnder(folder, path));
        yield changed.flatMap(({ path, hunks }) => hunks.flatMap(rowsOf).map(({ text }) => ({ path, line: text })));
      }
      yield* repository.linesWith(revision, literals, folder);
    },
  };
}
