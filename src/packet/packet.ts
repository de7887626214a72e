import { linesMarked } from "../common/diff.ts";
import { showInvisible } from "../common/invisible.ts";
import type { Recalled } from "../common/precedent.ts";
import { grouped, paragraphs, tagged } from "../common/tagged.ts";
import { clipToTokens, tokensIn } from "../common/tokens.ts";
import type { Unread } from "../report/report.ts";
import { describe } from "./discussion.ts";
import { describeGuidelines } from "./guidelines.ts";
import { focus, type Scope } from "./incremental.ts";
import { intoParts, PART_TOKENS, type Part, piecesOf } from "./parts.ts";
import type { Subject } from "./ports.ts";
import { describePrecedents } from "./precedents.ts";
import type { ReadChange } from "./read-change.ts";
import type { ShownFile } from "./show-file.ts";

/** The overview may be as large as a part. These are the shares of that. */
const SHARES = { discussion: 1 / 2, guidelines: 1 / 4, memory: 1 / 8, files: 1 / 8 };

/** `wholeInHunks` spares `locate` a read. */
type PacketFile = Pick<ShownFile, "path" | "oldPath" | "hunks" | "remarks" | "escaped"> & { wholeInHunks: boolean };

/** What the seats read: masked, and free of earlier verdicts. */
export type Packet = Omit<ReadChange, "files" | "unreadable" | "guidelines"> & {
  topic: string;
  /** The topic, what people wrote and the list of files: enough to plan with. */
  brief: string;
  /** The brief, the maintainers' guidelines, and the rules and decisions that the repository remembers. */
  overview: string;
  parts: Part[];
  files: PacketFile[];
  /** The files that no part shows whole, though they need a review. */
  unread: Unread[];
  /** The commit of the earlier review, when the parts hold only what that did not cover. */
  since?: string | undefined;
  /** What the repository remembers that may bear on this. Dismissals are for the chair alone. */
  memory: Recalled;
};

export type Reading = Scope & {
  change: ReadChange;
  topic: string;
  instructions: Readonly<Record<string, string>>;
  /** The most tokens in a part, and in the overview. */
  partTokens?: number;
  memory?: Recalled;
};

function fileList({ files, unreadable, exempt }: ReadChange, maxTokens: number): string {
  const shown = files.map(({ path, oldPath, status, hunks }) => {
    const size = `+${linesMarked(hunks, "+").length} -${linesMarked(hunks, "-").length}`;
    return `${path} (${status}${oldPath ? ` from ${oldPath}` : ""}, ${size})`;
  });
  const listed = new Set(files.map(({ path }) => path));
  const others = [...unreadable, ...exempt]
    .filter(({ path }) => !listed.has(path))
    .map(({ path, why }) => `${path} (not shown: ${why})`);
  return tagged("changed_files", clipToTokens([...shown, ...others].map(onOneLine).join("\n"), maxTokens));
}

const onOneLine = (text: string): string => showInvisible(text).replaceAll("\n", "\\n");

function describeMemory({ precedents }: Recalled, maxTokens: number): string {
  const kept = [...precedents];
  while (tokensIn(describePrecedents(kept)) > maxTokens) kept.pop();
  return describePrecedents(kept);
}

function packetFileOf({ path, oldPath, status, hunks, remarks, escaped }: ShownFile): PacketFile {
  return { path, oldPath, hunks, remarks, escaped, wholeInHunks: status === "added" || status === "removed" };
}

export function buildPacket({ discussion }: Pick<Subject, "discussion">, reading: Reading): Packet {
  const { change, partTokens = PART_TOKENS, memory = { precedents: [] } } = reading;
  const { files, unreadable, guidelines, ...facts } = change;

  const { chosen, background, note, since } = focus(change, reading);
  const parts = intoParts(
    chosen.flatMap((file) => piecesOf(file, partTokens)),
    partTokens,
  );
  const rest = background.flatMap((file) => piecesOf({ ...file, text: undefined }, partTokens)).map(({ text }) => text);
  const restFits = parts.length <= 1 && tokensIn(paragraphs(parts[0]?.text, ...rest)) <= partTokens;

  const { text, topic } = describe(discussion, reading.topic, partTokens * SHARES.discussion);
  const brief = paragraphs(text, fileList(change, partTokens * SHARES.files), tagged("topic", topic));
  const paths = Object.keys(change.fingerprints);
  const rules = describeGuidelines(guidelines, paths, reading.instructions, partTokens * SHARES.guidelines);
  const remembered = describeMemory(memory, partTokens * SHARES.memory);
  return {
    ...facts,
    topic,
    brief,
    overview: paragraphs(rules, remembered, brief, note, restFits && grouped("already_reviewed", rest)),
    parts,
    files: files.map(packetFileOf),
    unread: unreadable,
    since,
    memory,
  };
}
