import { type Row, rowsOf } from "../common/diff.ts";
import { type ChangedFile, FILE_MODES } from "./ports.ts";

/** Something about a change that its lines do not show, or misstate. */
export type Remark = {
  text: string;
  /** The lines stand for something else, so no suggestion fits them. */
  describesLines?: boolean;
};

/** By its lines, since they are all that a pointer has. */
export const isLfsPointer = ({ status, hunks }: ChangedFile): boolean =>
  status !== "removed" &&
  hunks
    .flatMap(rowsOf)
    .some(
      (row) => row.mark !== "-" && row.new === 1 && row.text.startsWith("version https://git-lfs.github.com/spec/"),
    );

function aboutMode({ status, oldMode, mode }: ChangedFile): Remark | undefined {
  if (mode === FILE_MODES.link) {
    const became = oldMode && oldMode !== mode ? "It was a file, and is now" : "It is";
    return { text: `${became} a symbolic link. Its line is the path that it points to.`, describesLines: true };
  }
  if (oldMode === FILE_MODES.link)
    return { text: "It was a symbolic link. The removed line is the path that it pointed to." };
  if (oldMode === FILE_MODES.submodule) return { text: "It was a submodule." };
  if (status === "removed" || !mode || oldMode === mode) return undefined;
  if (mode === FILE_MODES.executable)
    return { text: status === "added" ? "It is executable." : "It is now executable." };
  return oldMode === FILE_MODES.executable ? { text: "It is no longer executable." } : undefined;
}

function endingsOf(rows: Row[]): string {
  const has = (ending: Row["ending"]): boolean => rows.some((row) => row.ending === ending);
  if (has("\r\n")) return has("\n") ? "a mix of CRLF and LF" : "CRLF";
  return has("\n") ? "LF" : "";
}

function aboutEndings(rows: Row[]): Remark | undefined {
  const added = endingsOf(rows.filter(({ mark }) => mark === "+"));
  const removed = endingsOf(rows.filter(({ mark }) => mark === "-"));
  const old = removed || endingsOf(rows.filter(({ mark }) => mark === " "));
  if (!added || (added === "LF" && !old)) return undefined;
  if (!old) return { text: `Its lines end in ${added}.` };
  if (added === old && !added.includes("mix")) return undefined;
  return { text: `The added lines end in ${added}, and the old lines in ${old}.`, describesLines: true };
}

function aboutLastLine(rows: Row[]): Remark | undefined {
  const lacksEnding = (mark: string): boolean => rows.some((row) => row.mark === mark && row.ending === "");
  const hasBothSides = rows.some(({ mark }) => mark !== "+") && rows.some(({ mark }) => mark !== "-");
  if (!hasBothSides || lacksEnding("+") === lacksEnding("-")) return undefined;
  return { text: lacksEnding("+") ? "It no longer ends with a newline." : "It now ends with a newline." };
}

function aboutContent(file: ChangedFile): Remark | undefined {
  if (isLfsPointer(file))
    return { text: "It is a Git LFS pointer. The content that it points to is not shown.", describesLines: true };
  return file.opaque && { text: "It was removed whole. Its old content is not shown." };
}

export function remarksOn(file: ChangedFile): Remark[] {
  const rows = file.hunks.flatMap(rowsOf);
  const hasLines = file.mode !== FILE_MODES.link && file.oldMode !== FILE_MODES.link;
  const remarks = [aboutMode(file), aboutContent(file), ...(hasLines ? [aboutEndings(rows), aboutLastLine(rows)] : [])];
  return remarks.filter((remark) => remark !== undefined);
}
