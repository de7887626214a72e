import { ADR_FOLDERS, ADR_POINTER, foldersNamedBy } from "../common/adr-folders.ts";
import { messageOf } from "../common/failure.ts";
import { fileUrl } from "../common/file-url.ts";
import type { HasAccess } from "../github/access.ts";
import type { GitHub } from "../github/client.ts";
import type { Conversation } from "../github/conversation.ts";
import { readFolders } from "../github/folders.ts";
import type { Reader } from "../github/memory-issues.ts";
import type { MemoryIndex } from "../github/memory-query.ts";
import type { Repository } from "../packet/ports.ts";
import { isAdr, parseAdrs } from "./adr.ts";
import { readDecisions, withoutSuperseded } from "./decisions.ts";
import { findByAuthor, otherAccountsGaps, ownLabelled, readEntries, standingEntries } from "./issue.ts";
import type { Memory, Remembered } from "./remembered.ts";

const MAX_ADRS = 1000;
const NOTHING: Memory = { remembered: [], gaps: [] };

async function readRulesAndDismissals(reader: Reader, index: MemoryIndex): Promise<Memory> {
  if (!index.hasLabel) return NOTHING;
  if (!index.hasIssues) return { remembered: [], gaps: ["Issues are turned off, so no rule or dismissal was read."] };
  const labelled = ownLabelled(index, reader.account);
  const issues = labelled.length > 0 ? labelled : await findByAuthor(reader);
  const { entries, gaps } = await readEntries(reader, issues);
  const remembered = standingEntries(entries).map((entry): Remembered => {
    const { id, kind, text, by, at } = entry;
    // A folded finding links to where it was dismissed, and a rule to where it can be deleted.
    if (entry.kind === "dismissal")
      return { id, kind, text, by, at, title: entry.title, path: entry.path, url: entry.url };
    return { id, kind, text, by, at, title: text, url: entry.commentUrl };
  });
  return { remembered, gaps: [...gaps, ...otherAccountsGaps(index, reader.account)] };
}

/** ADRs are numbered or dated, so the last by name are the newest. */
const newestAdrs = (paths: string[]): string[] => paths.filter(isAdr).sort().slice(-MAX_ADRS);

function adrsIn(paths: string[], texts: Map<string, string>, urlOf: (path: string) => string): Memory {
  const files = newestAdrs(paths).map((path) => ({ path, text: texts.get(path) ?? "", url: urlOf(path) }));
  const isWhole = paths.filter(isAdr).length <= MAX_ADRS;
  return {
    remembered: parseAdrs(files.filter(({ text }) => text.trim())),
    gaps: isWhole ? [] : [`Only the newest ${MAX_ADRS} ADR files were read.`],
  };
}

async function readAdrs(github: GitHub, { repository, trusted }: Conversation, folders: string[]): Promise<Memory> {
  if (folders.length === 0) return NOTHING;
  const texts = await readFolders(github, trusted, folders);
  return adrsIn([...texts.keys()], texts, (path) => fileUrl(repository.url, trusted, path));
}

/** A review goes on without a part of memory that fails, and says so. */
async function gather(parts: Record<string, Promise<Memory>>): Promise<Memory> {
  const read = await Promise.all(
    Object.entries(parts).map(([name, part]) =>
      part.catch((error) => ({ remembered: [], gaps: [`${name} could not be read: ${messageOf(error)}`] })),
    ),
  );
  return {
    remembered: withoutSuperseded(read.flatMap(({ remembered }) => remembered)),
    gaps: read.flatMap(({ gaps }) => gaps),
  };
}

/** Reads what `index` shows to be there, and so makes no request when nothing is. It does not throw. */
export function loadMemory(
  github: GitHub,
  index: MemoryIndex,
  {
    conversation,
    hasAccess,
    account,
  }: { conversation: Conversation; hasAccess: HasAccess; account?: string | undefined },
): Promise<Memory> {
  return gather({
    "Rules and dismissals": readRulesAndDismissals({ github, account }, index),
    Decisions: readDecisions({ github, account, conversation, hasAccess }, index.hasDecisions),
    "ADR files": readAdrs(github, conversation, index.adrFolders),
  });
}

async function readLocalAdrs(repository: Repository, trusted: string): Promise<Memory> {
  const [all, pointer] = await Promise.all([repository.list(trusted), repository.readMany(trusted, [ADR_POINTER])]);
  const folders = new Set([...foldersNamedBy(pointer.get(ADR_POINTER)), ...ADR_FOLDERS]);
  const isInFolder = (path: string): boolean =>
    [-1, -2].some((levels) => folders.has(path.split("/").slice(0, levels).join("/")));
  const paths = all.filter(isAdr).filter(isInFolder);
  return adrsIn(paths, await repository.readMany(trusted, newestAdrs(paths)), () => "");
}

/** A checkout remembers only its ADR files. It does not throw. */
export const loadLocalMemory = (repository: Repository, trusted: string): Promise<Memory> =>
  gather({ "ADR files": readLocalAdrs(repository, trusted) });
