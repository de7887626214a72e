import { parsePatch, type StructuredPatch } from "diff";
import { Failure, messageOf } from "../common/failure.ts";
import { type ChangedFile, EMPTY_BLOB } from "../packet/ports.ts";

const NO_FILE = "/dev/null";

function parse(text: string): StructuredPatch[] {
  try {
    return parsePatch(text);
  } catch (error) {
    throw new Failure(
      `The diff cannot be read: ${messageOf(error)}.`,
      "Save it again, unedited, with `git diff --output=FILE`.",
    );
  }
}

function pathsOf({ oldFileName = "", newFileName = "" }: StructuredPatch): string[] {
  const names = [oldFileName, newFileName];
  const isPrefixed = oldFileName !== newFileName && names.every((name) => name === NO_FILE || /^[abciwo]\//.test(name));
  return names.map((name) => name.replace(isPrefixed ? /^\w\// : /^\.\//, ""));
}

function statusOf({
  isCreate,
  isCopy,
  isDelete,
  isRename,
  oldFileName,
  newFileName,
}: StructuredPatch): ChangedFile["status"] {
  if (isCreate || isCopy || oldFileName === NO_FILE) return "added";
  if (isDelete || newFileName === NO_FILE) return "removed";
  return isRename ? "renamed" : "modified";
}

/** `index` is git's line of the two contents' ids, and of the mode when that stays. It has one only if the content changed. */
function fileOf(patch: StructuredPatch, index: RegExpExecArray | null): ChangedFile[] {
  const [oldPath = "", newPath = ""] = pathsOf(patch);
  const status = statusOf(patch);
  const path = (status === "removed" ? oldPath : newPath) || patch.index;
  if (!path) return [];
  const [, blob, sameMode] = index ?? [];
  const isEmpty = blob !== undefined && EMPTY_BLOB.startsWith(blob);
  const hasNewContent = patch.isGit ? patch.isBinary || (blob !== undefined && !isEmpty) : true;
  // A copy's hunks show only how it differs from its source.
  const isHidden = patch.isCopy || (hasNewContent && patch.hunks.length === 0);
  return [
    {
      path,
      oldPath: status === "renamed" ? oldPath : undefined,
      status,
      hunks: isHidden ? [] : patch.hunks,
      oldMode: patch.oldMode ?? sameMode,
      mode: patch.newMode ?? sameMode,
      blob: status === "removed" ? undefined : blob,
      opaque: isHidden ? "no diff is available" : undefined,
    },
  ];
}

/** Git prints a change of type, such as from a file to a link, as a removal and then an addition. */
function joinChangesOfType(files: ChangedFile[]): ChangedFile[] {
  const joined: ChangedFile[] = [];
  for (const file of files) {
    const last = joined.at(-1);
    const changesType =
      last?.path === file.path && last.status === "removed" && file.status === "added" && last.oldMode !== file.mode;
    if (changesType)
      joined.splice(-1, 1, {
        ...file,
        status: "modified",
        oldMode: last.oldMode,
        hunks: [...last.hunks, ...file.hunks],
      });
    else joined.push(file);
  }
  return joined;
}

/** The files of a unified diff, whether git or another tool made it. */
export function parseDiff(diff: string): ChangedFile[] {
  const sections = diff.split(/(?<=\n)(?=diff --git )/);
  const files = sections.flatMap((section) => {
    const index = /\nindex \w+\.\.(\w+)(?: (\d+))?\n/.exec(section);
    return parse(section).flatMap((patch) => fileOf(patch, index));
  });
  return joinChangesOfType(files);
}
