import { unique } from "../common/lists.ts";
import { count } from "../common/text.ts";
import { type Block, folded, type Inline, joined, md } from "./blocks.ts";
import { linkTo } from "./findings.ts";
import { voicesHeard } from "./footer.ts";
import type { Coverage, Minutes, Report, Unread } from "./report.ts";

const MAX_UNFOLDED = 10;

export function coverageLine({ commit, since, read, unread, leftOut }: Coverage): Inline {
  const at = { code: commit.slice(0, 7) };
  const files = read + unread.length;
  if (files === 0) return leftOut.length ? md`no file to read at ${at}` : md`with the code at ${at}`;
  const all = `${read > 1 ? "all " : ""}${count(read, "file")}`;
  const share = unread.length ? `${read} of ${count(files, "file")}` : all;
  return since ? md`read ${share} changed from ${{ code: since.slice(0, 7) }} to ${at}` : md`read ${share} at ${at}`;
}

export function droppedSeats(minutes: Minutes): Block {
  const gaps = minutes.gaps.filter(({ kind }) => kind === "dropped");
  if (gaps.length === 0) return "";
  const heard = new Set(minutes.said.map(({ seat }) => seat));
  const lines = gaps.map(({ seat, round, why }) => `${seat} dropped${heard.has(seat) ? ` in ${round}` : ""}: ${why}.`);
  const voices = voicesHeard(minutes);
  return md`${voices && md`**${voices}.**`} ${joined(unique(lines), " ")}`;
}

const withReasons = (files: Unread[]): Block => ({ list: files.map(({ path, why }) => md`${{ code: path }}: ${why}`) });

const fileList = (title: string, files: Unread[] = []): Block =>
  folded(`${title}: ${count(files.length, "file")}`, withReasons(files));

/** When they are all that changed, they are the verdict. */
const exemptList = (files: Unread[]): Block =>
  files.length > MAX_UNFOLDED ? fileList("Left out", files) : withReasons(files);

const maskedList = (files: Coverage["masked"] = []): Block =>
  folded(`Masked as secrets, so the seats did not see them: values in ${count(files.length, "file")}`, {
    list: files.map(
      ({ path, lines }) => md`${{ code: path }}: ${lines.length > 1 ? "lines" : "line"} ${lines.join(", ")}`,
    ),
  });

function settingsNote(paths: string[] = []): Block {
  const files = paths.map((code) => ({ code }));
  return files.length ? md`This change edits ${joined(files, ", ")}. The default branch's settings applied.` : "";
}

function memoryBlocks({ used, incomplete }: Report["memory"] = { used: [] }): Block[] {
  const list = used.map((entry) => md`${{ code: entry.id }} ${linkTo(entry)}`);
  return [
    incomplete ? md`**The repository's memory was incomplete:** ${incomplete}` : "",
    folded(`From the repository's memory: ${used.length} ${used.length === 1 ? "entry" : "entries"}`, { list }),
  ];
}

/** What the seats were and were not shown. */
export function blindSpots({ coverage, minutes, memory, standing }: Report): Block[] {
  const exempt = standing?.onlyExempt ?? [];
  const calls = minutes.gaps.filter(({ kind }) => kind === "tool");
  return [
    settingsNote(coverage?.changedSettings),
    ...memoryBlocks(memory),
    fileList("Not read", coverage?.unread),
    exempt.length > 0 ? exemptList(exempt) : fileList("Left out", coverage?.leftOut),
    maskedList(coverage?.masked),
    folded(`Could not look: ${count(calls.length, "tool call")}`, {
      list: calls.map(({ seat, why }) => md`**${seat}:** ${why}`),
    }),
  ];
}
