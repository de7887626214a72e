import { type Hunk, linesBefore, type Row, rowsOf } from "../common/diff.ts";
import { showInvisible } from "../common/invisible.ts";
import { maskFile, maskVersions } from "../common/secrets.ts";
import { splitLines } from "../common/text.ts";

/** A file's hunks and its new text, as seats see them. */
export type DiffView = {
  hunks: Hunk[];
  text: string | undefined;
  /** New line numbers, within the hunks. */
  escaped: number[];
  masked: number[];
};

/** Some lines of one side of a file, before and after masking, and where a row is among them. */
type Version = { plain: string[]; safe: string[]; indexOf(row: Row): number | undefined };

/** The marks of a diff would hide a secret that spans lines, so each side is masked without them. */
function maskSides(path: string, rows: Row[], text: string): { versions: Version[]; safeText: string } {
  const sides = ["+", "-"].map((other) => rows.filter(({ mark }) => mark !== other));
  const texts = sides.map((side) => side.map((row) => row.text).join("\n"));
  const [whole, ...safeSides] = maskVersions(path, [text, ...texts]).map((version) => version.text);
  const versions = sides.map((side, at): Version => {
    const indexes = new Map(side.map((row, index) => [row, index]));
    return {
      plain: side.map((row) => row.text),
      safe: safeSides[at]?.split("\n") ?? [],
      indexOf: (row) => indexes.get(row),
    };
  });
  return { versions, safeText: whole ?? "" };
}

/** A hunk can lie in the middle of a key, which only the whole file tells. */
function wholeVersions(path: string, hunks: Hunk[], text: string, safeText: string): Version[] {
  if (safeText === text) return [];
  const after = splitLines(text);
  const before = linesBefore(after, hunks);
  const safeBefore = maskFile(path, before.join("\n")).text.split("\n");
  return [
    { plain: after, safe: splitLines(safeText), indexOf: (row) => (row.mark === "-" ? undefined : row.new - 1) },
    { plain: before, safe: safeBefore, indexOf: (row) => (row.mark === "+" ? undefined : row.old - 1) },
  ];
}

/** The row as the first version that masks it has it. */
function maskedLine(row: Row, versions: Version[]): string {
  for (const { plain, safe, indexOf } of versions) {
    const index = indexOf(row) ?? -1;
    if (plain[index] === row.text && safe[index] !== row.text) return safe[index] ?? "";
  }
  return row.text;
}

export function diffViewOf(path: string, hunks: Hunk[], text: string | undefined): DiffView {
  const rows = hunks.map(rowsOf);
  const { versions: sides, safeText } = maskSides(path, rows.flat(), text ?? "");
  const versions = [...wholeVersions(path, hunks, text ?? "", safeText), ...sides];
  const escaped: number[] = [];
  const masked: number[] = [];
  function show(row: Row): string {
    const safe = maskedLine(row, versions);
    const shown = showInvisible(safe);
    if (row.mark === "+" && safe !== row.text) masked.push(row.new);
    if (row.mark !== "-" && shown !== safe) escaped.push(row.new);
    return row.mark + shown;
  }
  return {
    hunks: hunks.map((hunk, index) => ({ ...hunk, lines: rows[index]?.map(show) ?? [] })),
    text: text === undefined ? undefined : showInvisible(safeText),
    escaped,
    masked,
  };
}
