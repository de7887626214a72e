import { parsePatch } from "diff";
import { Failure, messageOf } from "../common/failure.ts";
import type { ChangedFile } from "../packet/ports.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a diff saved from a terminal keeps its colours
const COLOURS = /\u001b\[[\d;]*m/g;
const MAIL_SIGNATURE = /^-- \n\d+\.\d+.*$/gm;

function tidied(diff: string): string {
  const text = diff
    .replace(diff.includes("\n") ? /\r+\n/g : /\r/g, "\n")
    .replace(COLOURS, "")
    .replace(MAIL_SIGNATURE, "");
  const end = text.indexOf("\n", text.trimEnd().length);
  // Editors add blank lines at the end, or trim the blank context that the last hunk counts on. Spare ones are ignored.
  return `${end < 0 ? text : text.slice(0, end)}\n\n\n\n\n`;
}

/** The files of a unified diff, whether git or another tool made it. */
export function filesIn(diff: string): ChangedFile[] {
  let patches: ReturnType<typeof parsePatch>;
  try {
    patches = parsePatch(tidied(diff));
  } catch (error) {
    throw new Failure(
      `The diff cannot be read: ${messageOf(error)}.`,
      "Save it again, unedited, with `git diff --output=FILE`.",
    );
  }
  return patches.flatMap(
    ({ oldFileName = "", newFileName = "", hunks, isBinary, isCreate, isDelete, isRename, isCopy }): ChangedFile[] => {
      const prefixed =
        [oldFileName, newFileName].every((name) => /^([abciwo]\/|\/dev\/null$)/.test(name)) &&
        oldFileName !== newFileName;
      const [oldPath = "", path = ""] = [oldFileName, newFileName].map((name) =>
        prefixed ? name.replace(/^\w\//, "") : name.replace(/^\.\//, ""),
      );
      if (!path) return [];
      const status =
        isCreate || isCopy || oldPath === "/dev/null"
          ? "added"
          : isDelete || path === "/dev/null"
            ? "removed"
            : isRename
              ? "renamed"
              : "modified";
      return [
        {
          path: status === "removed" ? oldPath : path,
          oldPath: isRename ? oldPath : undefined,
          status,
          hunks,
          opaque: isBinary ? "binary" : undefined,
        },
      ];
    },
  );
}
