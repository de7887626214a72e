import { showInvisible } from "../common/invisible.ts";
import { pack, unique } from "../common/lists.ts";
import { tagged } from "../common/tagged.ts";
import { splitLines } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { excerpt } from "./excerpt.ts";
import { riskOf } from "./file-filters.ts";
import type { ShownFile } from "./show-file.ts";

/** With the overview and tool results, this keeps a call under the 100K tokens past which Haiku costs five times more. */
export const PART_TOKENS = 44_000;
/** Kept free in a part for the tag around a piece. */
const TAG_TOKENS = 400;

export type Part = { paths: string[]; text: string };
export type Piece = { path: string; text: string };

/** A file's diff in its surroundings, in several pieces if it is larger than a part. */
export function piecesOf({ path, oldPath, status, hunks, text, remarks }: ShownFile, partTokens: number): Piece[] {
  const around = text ? splitLines(text.replace(/\r?\n$/, "")) : [];
  const said = remarks.map((remark) => `(${remark.text})`);
  const lines = [...said, ...excerpt(hunks, around)];
  const attributes = { path: showInvisible(path), status, from: oldPath && showInvisible(oldPath) };
  return pack(lines.length > 0 ? lines : ["(no lines changed)"], partTokens - TAG_TOKENS, (line) =>
    tokensIn(`${line}\n`),
  ).map((group) => ({
    path,
    text: tagged("file", group.join("\n"), attributes),
  }));
}

/** Riskiest first. Within one level of risk, the order of paths keeps a folder's files together. */
export function intoParts(pieces: Piece[], partTokens: number): Part[] {
  const ordered = pieces.toSorted(
    (a, b) => riskOf(b.path) - riskOf(a.path) || Number(a.path > b.path) - Number(a.path < b.path),
  );
  return pack(ordered, partTokens, ({ text }) => tokensIn(text)).map((group) => ({
    paths: unique(group.map(({ path }) => path)),
    text: group.map(({ text }) => text).join("\n\n"),
  }));
}
