import { editsOf, type Hunk } from "../common/diff.ts";
import { Failure } from "../common/failure.ts";
import { sum } from "../common/lists.ts";
import type { Recalled } from "../common/precedent.ts";
import { masked } from "../common/secrets.ts";
import { grouped, paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import type { Unread } from "../report/report.ts";
import { describe } from "./discussion.ts";
import { isLockfile, matcher, reasonToLeaveOut, reasonUnreadable } from "./file-filters.ts";
import { readGuidelines } from "./guidelines.ts";
import { type Fingerprints, fingerprint, focus, type Scope } from "./incremental.ts";
import { MAX_DIFF_LINES, MAX_FILES, MAX_LINE, tooLarge } from "./limits.ts";
import { intoParts, PART_CHARS, type Part, piecesOf } from "./parts.ts";
import type { ChangedFile, Subject } from "./ports.ts";

const MAX_FILE_LIST = 16_000;
const TRIES = 3;

/** What the seats read: masked, and free of earlier verdicts. */
export type Packet = {
  isChange: boolean;
  commit: string;
  base: string;
  topic: string;
  /** The topic, what people wrote and the list of files: enough to plan with. */
  brief: string;
  /** The brief and the maintainers' guidelines. */
  overview: string;
  parts: Part[];
  files: { path: string; oldPath?: string | undefined; hunks: Hunk[] }[];
  unread: Unread[];
  leftOut: Unread[];
  fingerprints: Fingerprints;
  since?: string | undefined;
  /** The change is the one that was reviewed last time. */
  unchanged: boolean;
  /** What the repository remembers that may bear on this. Dismissals are for the chair alone. */
  memory: Recalled;
};

export type Reading = Scope & {
  topic: string;
  ignore: readonly string[];
  instructions: Readonly<Record<string, string>>;
};

function fileList(files: ChangedFile[], skipped: Unread[]): string {
  const reasons = new Map(skipped.map(({ path, why }) => [path, why]));
  const lines = files.map(({ path, oldPath, status, hunks }) => {
    const total = (side: "added" | "removed"): number => sum(hunks.flatMap(editsOf).map((edit) => edit[side].length));
    const size = reasons.has(path) ? `not shown: ${reasons.get(path)}` : `+${total("added")} -${total("removed")}`;
    return `${path} (${status}${oldPath ? ` from ${oldPath}` : ""}, ${size})`;
  });
  return tagged("changed_files", clip(lines.join("\n"), MAX_FILE_LIST));
}

async function readChange(subject: Subject, reading: Reading) {
  const ignored = matcher(reading.ignore);
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const change = await subject.change();
    const all = change?.files ?? [];
    const wanted = all.filter(({ path }) => !ignored(path) && !isLockfile(path));
    const lines = sum(wanted.flatMap(({ hunks }) => hunks.map((hunk) => hunk.lines.length)));
    if (wanted.length > MAX_FILES) throw tooLarge(`over ${MAX_FILES} files`);
    if (lines > MAX_DIFF_LINES) throw tooLarge(`over ${MAX_DIFF_LINES} lines of diff`);
    const edited = wanted.filter(({ status, hunks }) => hunks.length && status !== "added" && status !== "removed");
    const commit = change?.commit ?? subject.trusted;
    const [texts, guidelines, current = true] = await Promise.all([
      subject.repository.readMany(
        commit,
        edited.map(({ path }) => path),
      ),
      readGuidelines(
        subject,
        wanted.map(({ path }) => path),
        reading.instructions,
      ),
      change?.isCurrent(),
    ]);
    if (current) return { all, ignored, commit, base: change?.base, texts, guidelines };
  }
  throw new Failure("The pull request kept changing while it was read.", "Try again when the pushes have stopped.");
}

export async function buildPacket(subject: Subject, reading: Reading): Promise<Packet> {
  const { all, ignored, commit, base, texts, guidelines } = await readChange(subject, reading);
  const leftOut: Unread[] = [];
  const unreadable: Unread[] = [];
  const files: ChangedFile[] = [];
  for (const file of all) {
    const { path } = file;
    const pointless = ignored(path)
      ? "ignored by config"
      : reasonToLeaveOut(file, texts.get(path) ?? "", guidelines.generated(path));
    const impossible = !pointless && reasonUnreadable(file);
    if (pointless) leftOut.push({ path, why: pointless });
    else if (impossible) unreadable.push({ path, why: impossible });
    else {
      // The marks of a diff would hide a secret that spans lines, so both sides are searched without them.
      const sides = ["+", "-"].map((other) =>
        file.hunks.flatMap(({ lines }) => lines.flatMap((line) => (line[0] === other ? [] : line.slice(1)))),
      );
      const safe = masked({ hunks: file.hunks, text: texts.get(path) ?? "" }, sides.flat().join("\n"));
      texts.set(path, safe.text);
      files.push({ ...file, hunks: safe.hunks });
      if (sides[1]?.some((line) => line.length > MAX_LINE))
        leftOut.push({ path, why: `only the ends of lines over ${MAX_LINE} characters` });
    }
  }

  const fingerprints = Object.fromEntries(files.map((file) => [file.path, fingerprint(file)]));
  const { chosen, background, carried, note, since, unchanged } = focus(files, fingerprints, reading);
  const parts = intoParts(chosen.flatMap((file) => piecesOf(file, texts.get(file.path))));
  const rest = background
    .flatMap((file) => piecesOf(file, undefined))
    .map(({ text }) => text)
    .join("\n\n");
  const restFits = parts.length <= 1 && rest.length + (parts[0]?.text.length ?? 0) <= PART_CHARS;
  const { text, topic } = describe(subject.discussion, reading.topic);
  const brief = paragraphs(
    text,
    fileList(
      all,
      [...leftOut, ...unreadable].filter(({ path }) => !Object.hasOwn(fingerprints, path)),
    ),
    tagged("topic", topic),
  );
  return {
    isChange: base !== undefined,
    commit,
    base: base ?? commit,
    topic,
    brief,
    overview: paragraphs(masked(guidelines.text), brief, note, restFits && grouped("already_reviewed", [rest])),
    parts,
    files: files.map(({ path, oldPath, hunks }) => ({ path, oldPath, hunks })),
    unread: [...unreadable, ...carried],
    leftOut,
    fingerprints,
    since,
    unchanged,
    memory: { precedents: [] },
  };
}
