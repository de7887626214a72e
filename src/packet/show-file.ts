import { isUtf8 } from "node:buffer";
import { structuredPatch } from "diff";
import { type Hunk, linesMarked } from "../common/diff.ts";
import { type DiffView, diffViewOf } from "./diff-view.ts";
import { type FilePrints, printsOf } from "./fingerprints.ts";
import { MAX_LINE } from "./limits.ts";
import { hasMediaName } from "./media.ts";
import { isNotebook, scriptOf } from "./notebook.ts";
import { type Change, type ChangedFile, FILE_MODES, type Repository } from "./ports.ts";
import { isLfsPointer, type Remark, remarksOn } from "./remarks.ts";

/** Past this many changed lines, finding a notebook's shortest diff takes too long. */
const MAX_NOTEBOOK_EDITS = 2000;

const AS_CELLS: Remark = {
  text: "It is a notebook, shown as its cells. Outputs and metadata are left out, and the line numbers are not the file's.",
  describesLines: true,
};

/** A changed file as seats see it. */
export type ShownFile = Pick<ChangedFile, "path" | "oldPath" | "status"> &
  DiffView & { remarks: Remark[]; prints: FilePrints };

/** With both `shown` and `unread`, the file is shown only in part. */
export type Showing = { path: string; prints: FilePrints; shown?: ShownFile; unread?: string | undefined };

type Cells = { hunks: Hunk[]; text: string };

async function readCells(
  repository: Repository,
  base: string,
  file: ChangedFile,
  json: string | undefined,
): Promise<Cells | undefined> {
  const { path, oldPath = path, status } = file;
  const text = status === "removed" ? "" : scriptOf(json ?? "");
  if (text === undefined) return undefined;
  const before = status === "added" ? "" : await repository.read(base, oldPath).then(scriptOf, () => undefined);
  if (before === undefined) return undefined;
  const maxEditLength = before && text ? MAX_NOTEBOOK_EDITS : Number.POSITIVE_INFINITY;
  const patch = structuredPatch("", "", before, text, "", "", { context: 3, maxEditLength });
  return patch && { hunks: patch.hunks, text };
}

/** Bytes that are not UTF-8 reach us as U+FFFD. So does that character itself, and only the bytes can tell. */
async function isMisdecoded(repository: Repository, commit: string, { path, hunks }: ChangedFile): Promise<boolean> {
  if (!linesMarked(hunks, "+").some((line) => line.includes("\ufffd"))) return false;
  const bytes = await repository.readBytes(commit, path).catch(() => undefined);
  return !(bytes && isUtf8(bytes) && Buffer.from(bytes).includes("\ufffd"));
}

function reasonNotToShow({ status, mode, opaque }: ChangedFile): string | undefined {
  if (status === "removed") return undefined;
  return mode === FILE_MODES.submodule ? "a submodule, whose code is in another repository" : opaque;
}

function reasonIncomplete(file: ChangedFile, { hunks }: DiffView): string | undefined {
  if (file.status === "removed") return undefined;
  if (isLfsPointer(file) && !hasMediaName(file.path)) return "its content is in Git LFS";
  const changed = [...linesMarked(hunks, "+"), ...linesMarked(hunks, "-")];
  return changed.some((line) => line.length > MAX_LINE) ? `a changed line is over ${MAX_LINE} characters` : undefined;
}

function show(file: ChangedFile, text: string | undefined, prints: FilePrints, more: Remark[] = []): Showing {
  const { path, oldPath, status } = file;
  const view = diffViewOf(path, file.hunks, text);
  const remarks = [...more, ...remarksOn(file)];
  const shown = { path, oldPath, status, ...view, remarks, prints };
  return { path, prints, shown, unread: reasonIncomplete(file, view) };
}

/** Shows a file truthfully, or says why it cannot be. `text` is its new text, where that was needed and could be had. */
export async function showFile(
  repository: Repository,
  change: Change,
  file: ChangedFile,
  text: string | undefined,
): Promise<Showing> {
  const isLink = file.mode === FILE_MODES.link;
  const hasNewContent = file.hunks.length > 0 || file.opaque !== undefined;
  const hasCells = isNotebook(file.path) && hasNewContent && !isLink;
  const cells = hasCells ? await readCells(repository, change.base, file, text) : undefined;
  if (cells)
    return show({ ...file, hunks: cells.hunks, opaque: undefined }, cells.text, printsOf(file, text, false), [
      AS_CELLS,
    ]);

  const misdecoded = await isMisdecoded(repository, change.commit, file);
  const unread = misdecoded ? "not UTF-8" : reasonNotToShow(file);
  if (unread) return { path: file.path, prints: printsOf(file, text, false), unread };
  const around = isLink || isNotebook(file.path) ? undefined : text;
  return show(file, around, printsOf(file, around, true));
}
