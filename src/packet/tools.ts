import { posix } from "node:path";
import * as z from "zod";
import { showInvisible } from "../common/invisible.ts";
import { unique } from "../common/lists.ts";
import { isUnder } from "../common/paths.ts";
import { masked } from "../common/secrets.ts";
import { clip, splitLines } from "../common/text.ts";
import type { Tool } from "../meeting/answer-schema.ts";
import { numbered } from "./excerpt.ts";
import type { Repository } from "./ports.ts";
import { searchRepository } from "./search.ts";
import type { ReadView } from "./view.ts";

const MAX_LINES = 400;
const MAX_LINE_CHARS = 1000;
const MAX_NAMES = 300;

const at = z
  .preprocess((typed) => String(typed).toLowerCase(), z.enum(["head", "base"]))
  .describe("head: with the change. base: before it.");
const folder = z.string().describe('A folder or a file, or "" for the whole repository.');
const schemas = {
  read: z.object({
    path: z.string(),
    from_line: z.int().describe("1 for the start."),
    to_line: z
      .preprocess((typed) => typed ?? 0, z.int())
      .describe(`The last line that you need. At most ${MAX_LINES} lines come back.`),
    at,
  }),
  search: z.object({
    pattern: z
      .string()
      .max(500)
      .describe("An RE2 regular expression, tried on each line. No lookaround or backreferences."),
    path: folder,
    at,
  }),
  list: z.object({ path: folder, at }),
  history: z.object({ path: z.string(), at }),
};

/** A path as the repository names it. Anything that leads outside is refused. */
export function inside(typed: string): string {
  const path = posix.normalize(typed.trim().replace(/^\/+/, "")).replace(/\/$/, "").replace(/^\.$/, "");
  if (path.split("/").includes("..")) throw new Error("The path is outside the repository.");
  return path;
}

const tool = <T>(definition: Tool<T>): Tool => definition as Tool;

function linesOf(text: string, from: number, to: number): string {
  const lines = splitLines(text);
  const first = Math.max(1, from);
  const limit = first + MAX_LINES - 1;
  const last = to < first ? limit : Math.min(to, limit);
  const shown = lines.slice(first - 1, last).map((line) => clip(line, MAX_LINE_CHARS));
  return `${numbered(shown, first)}\n(The file has ${lines.length} lines.)`;
}

function listing(all: string[], root: string): string {
  const paths = all.filter((path) => isUnder(root, path));
  if (paths.length === 0) throw new Error("There is no such folder.");
  const firstLevel = (path: string): string => {
    const slash = path.indexOf("/", root.length + 1);
    return slash < 0 ? path : path.slice(0, slash + 1);
  };
  const names = paths.length > MAX_NAMES ? unique(paths.map(firstLevel)) : paths;
  const more = names.length > MAX_NAMES ? `(${names.length - MAX_NAMES} more)` : "";
  return [...names.slice(0, MAX_NAMES).map(showInvisible), more].join("\n");
}

/** Read-only ways to look beyond the packet, masked like it. */
export const repositoryTools = (
  repository: Repository,
  readView: ReadView,
  revisions: { head: string; base: string },
): Tool[] => [
  tool({
    name: "read_file",
    description: "Read some lines of a file of the repository, with their numbers.",
    schema: schemas.read,
    async run({ path, from_line, to_line, at }) {
      const { text } = await readView(revisions[at], inside(path));
      return linesOf(text, from_line, to_line);
    },
  }),
  tool({
    name: "search",
    description: "Find the lines of the repository that match a pattern, such as the callers of a function.",
    schema: schemas.search,
    run: ({ pattern, path, at }) =>
      searchRepository(repository, readView, { revision: revisions[at], pattern, folder: inside(path) }),
  }),
  tool({
    name: "list_files",
    description: "List the files under a folder. A large folder is listed one level deep.",
    schema: schemas.list,
    run: async ({ path, at }) => listing(await repository.list(revisions[at]), inside(path)),
  }),
  tool({
    name: "file_history",
    description: "List the last commits that touched a file.",
    schema: schemas.history,
    async run({ path, at }) {
      const commits = await repository.history(revisions[at], inside(path));
      return showInvisible(masked(commits.join("\n"))) || "No commits.";
    },
  }),
];
