const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" };
const MAX_PATCH_LINES = 20_000;
const MAX_PATCH_BYTES = 500_000;

/** Reads `git diff-tree -z --raw --patch` into the diff's text and its files as the REST API lists them. */
export function parseDiff(output: string) {
  const end = output.indexOf("\0\0");
  const fields = output.slice(0, Math.max(end, 0)).split("\0").values();
  const text = output.slice(end + 2);
  const sections = text.split(/\n(?=diff --git )/).values();
  const files = [];
  for (const record of output ? fields : []) {
    const [, , oldSha, newSha, [letter]] = record.split(" ");
    const previous_filename = letter === "R" ? fields.next().value : undefined;
    const filename = fields.next().value;
    // Git prints a change of type, such as file to symlink, as a removal and an addition.
    const lines = [...hunkLines(sections.next().value), ...(letter === "T" ? hunkLines(sections.next().value) : [])];
    const sha = letter === "D" ? oldSha : newSha;
    files.push({ sha, filename, previous_filename, status: STATUSES[letter], ...summarise(lines) });
  }
  return { text, files };
}

function hunkLines(section: string) {
  const start = section.indexOf("\n@@ ");
  return start < 0
    ? []
    : section
        .slice(start + 1)
        .replace(/\n$/, "")
        .split("\n");
}

function summarise(lines: string[]) {
  const count = (sign: string) => lines.filter((line) => line[0] === sign).length;
  const [additions, deletions, patch] = [count("+"), count("-"), lines.join("\n")];
  const shown = patch && lines.length <= MAX_PATCH_LINES && Buffer.byteLength(patch) <= MAX_PATCH_BYTES;
  return { additions, deletions, changes: additions + deletions, patch: shown ? patch : undefined };
}

/** A patch's hunks, as rows that know their line number on each side they appear on. */
function hunksOf(patch = "") {
  const hunks = [];
  let [left, right] = [0, 0];
  for (const text of patch ? patch.split("\n") : []) {
    const header = text.match(/^@@ -(\d+)\S* \+(\d+)/);
    if (header) {
      [left, right] = [Number(header[1]), Number(header[2])];
      hunks.push([]);
    }
    const row = { text, LEFT: "- ".includes(text[0]) ? left++ : NaN, RIGHT: "+ ".includes(text[0]) ? right++ : NaN };
    hunks.at(-1).push(row);
  }
  return hunks;
}

/** The hunk down to an anchor's last line, or undefined where GitHub would not accept the anchor. */
export function hunkAt(files, { path, line, side, startLine, startSide, subjectType }) {
  const file = files.find(({ filename }) => filename === path);
  if (file && subjectType === "FILE") return "";
  if (!line || ![side, startSide].every((it) => it === "LEFT" || it === "RIGHT")) return undefined;
  for (const rows of hunksOf(file?.patch)) {
    const end = rows.findIndex((row) => row[side] === line);
    const start = startLine === null ? 0 : rows.findIndex((row) => row[startSide] === startLine);
    if (start >= 0 && start < end)
      return rows
        .slice(0, end + 1)
        .map((row) => row.text)
        .join("\n");
  }
}

/** Where a line is after a diff, or null if the diff changed it. */
export function followLine(files, path: string, line: number) {
  const file = files.find((it) => (it.previous_filename ?? it.filename) === path);
  if (!file) return line;
  if (!file.patch || file.previous_filename) return null;
  let shift = 0;
  for (const row of hunksOf(file.patch).flat()) {
    if (row.LEFT === line) return row.RIGHT || null;
    if (row.LEFT > line) break;
    shift += { "+": 1, "-": -1 }[row.text[0]] ?? 0;
  }
  return line + shift;
}
