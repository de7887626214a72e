import { linesMarked } from "../common/diff.ts";
import type { Recalled } from "../common/precedent.ts";
import { masked } from "../common/secrets.ts";
import { grouped, paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import type { Unread } from "../report/report.ts";
import { describe } from "./discussion.ts";
import { sameChange } from "./fingerprints.ts";
import { readGuidelines } from "./guidelines.ts";
import { focus, type Scope } from "./incremental.ts";
import { intoParts, PART_TOKENS, type Part, piecesOf } from "./parts.ts";
import type { Subject } from "./ports.ts";
import { type ReadChange, readChange, type ShownFile } from "./read-change.ts";

const MAX_FILE_LIST = 16_000;

/** What the seats read: masked, and free of earlier verdicts. */
export type Packet = Omit<ReadChange, "files" | "unreadable"> & {
  topic: string;
  /** The topic, what people wrote and the list of files: enough to plan with. */
  brief: string;
  /** The brief, the maintainers' guidelines, and the rules and decisions that the repository remembers. */
  overview: string;
  parts: Part[];
  files: Pick<ShownFile, "path" | "oldPath" | "hunks">[];
  /** The files that no part shows whole, though they need a review. */
  unread: Unread[];
  leftOut: Unread[];
  /** The commit of the earlier review, when the parts hold only what that did not cover. */
  since?: string | undefined;
  unchanged: boolean;
  /** What the repository remembers that may bear on this. Dismissals are for the chair alone. */
  memory: Recalled;
};

export type Reading = Scope & {
  change?: ReadChange;
  topic: string;
  ignore?: readonly string[];
  instructions: Readonly<Record<string, string>>;
  /** The most tokens in a part, and in the overview. */
  partTokens?: number;
  memory?: Recalled;
};

function fileList({ files, unreadable, exempt }: ReadChange): string {
  const shown = files.map(({ path, oldPath, status, hunks }) => {
    const size = `+${linesMarked(hunks, "+").length} -${linesMarked(hunks, "-").length}`;
    return `${path} (${status}${oldPath ? ` from ${oldPath}` : ""}, ${size})`;
  });
  const others = [...unreadable, ...exempt].map(({ path, why }) => `${path} (not shown: ${why})`);
  return tagged("changed_files", clip([...shown, ...others].join("\n"), MAX_FILE_LIST));
}

export async function buildPacket(subject: Subject, reading: Reading): Promise<Packet> {
  const change = reading.change ?? (await readChange(subject, { ignore: reading.ignore ?? [] }));
  const { partTokens = PART_TOKENS, memory = { precedents: [] } } = reading;
  const { files, unreadable, ...facts } = change;
  const guidelines = await readGuidelines(subject, Object.keys(change.fingerprints), reading.instructions);

  const { chosen, background, note, since } = focus(change, reading);
  const parts = intoParts(
    chosen.flatMap((file) => piecesOf(file, partTokens)),
    partTokens,
  );
  const rest = background.flatMap((file) => piecesOf({ ...file, text: undefined }, partTokens)).map(({ text }) => text);
  const restFits = parts.length <= 1 && tokensIn(paragraphs(parts[0]?.text, ...rest)) <= partTokens;

  const { text, topic } = describe(subject.discussion, reading.topic);
  const brief = paragraphs(text, fileList(change), tagged("topic", topic));
  return {
    ...facts,
    topic,
    brief,
    overview: paragraphs(masked(guidelines.text), brief, note, restFits && grouped("already_reviewed", rest)),
    parts,
    files: files.map(({ path, oldPath, hunks }) => ({ path, oldPath, hunks })),
    unread: unreadable,
    leftOut: change.exempt.map(({ path, why }) => ({ path, why })),
    since,
    unchanged: !!reading.reviewed && sameChange(reading.reviewed.fingerprints, change.fingerprints),
    memory,
  };
}
