import { posix } from "node:path";
import * as z from "zod";
import { messageOf } from "../common/failure.ts";
import { unique } from "../common/lists.ts";
import { masked } from "../common/secrets.ts";
import { clip, splitLines } from "../common/text.ts";
import type { Tool } from "../meeting/answer-schema.ts";
import { numbered } from "./excerpt.ts";
import { isLockfile } from "./file-filters.ts";
import type { Repository } from "./ports.ts";

const MAX_LINES = 400;
const MAX_MATCHES = 60;
const MAX_NAMES = 300;
const SEARCH_MS = 20_000;

const at = z
  .preprocess((typed) => String(typed).toLowerCase(), z.enum(["head", "base"]))
  .describe("head: with the change. base: before it.");
const folder = z.string().describe('A folder or a file, or "" for the whole repository.');
const schemas = {
  read: z.object({
    path: z.string(),
    from_line: z.int().describe(`1 for the start. Up to ${MAX_LINES} lines come back.`),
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

const under = (root: string) => (path: string) => !root || path === root || path.startsWith(`${root}/`);

async function search(repository: Repository, revision: string, pattern: string, root: string): Promise<string> {
  const { RE2JS } = await import("re2js");
  let expression: ReturnType<typeof RE2JS.compile>;
  try {
    expression = RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    throw new Error(`Not a valid RE2 pattern: ${messageOf(error)}`);
  }
  const matches: string[] = [];
  const deadline = Date.now() + SEARCH_MS;
  for await (const [path, text] of repository.scan(revision, (path) => under(root)(path) && !isLockfile(path))) {
    if (Date.now() > deadline) throw new Error("The search took too long. Name a folder.");
    if (!expression.test(text.replaceAll("\r", ""))) continue;
    // Matching the masked text keeps a pattern from spelling out a secret.
    for (const [index, line] of splitLines(masked(text)).entries()) {
      if (!expression.test(line)) continue;
      if (matches.length === MAX_MATCHES) return `${matches.join("\n")}\n(There are more. Narrow the search.)`;
      matches.push(`${path}:${index + 1}: ${clip(line.trim(), 200)}`);
    }
  }
  return matches.join("\n") || "No matches.";
}

const tool = <T>(definition: Tool<T>): Tool => definition as Tool;

/** Read-only ways to look beyond the packet, masked like it. */
export const repositoryTools = (repository: Repository, revisions: { head: string; base: string }): Tool[] => [
  tool({
    name: "read_file",
    description: "Read a file of the repository, with line numbers.",
    schema: schemas.read,
    async run({ path, from_line, at }) {
      const lines = splitLines(masked(await repository.read(revisions[at], inside(path))));
      const first = Math.max(1, from_line);
      const shown = lines.slice(first - 1, first - 1 + MAX_LINES).map((line) => clip(line, 1000));
      return `${numbered(shown, first)}\n(The file has ${lines.length} lines.)`;
    },
  }),
  tool({
    name: "search",
    description: "Find the lines of the repository that match a pattern, such as the callers of a function.",
    schema: schemas.search,
    run: ({ pattern, path, at }) => search(repository, revisions[at], pattern, inside(path)),
  }),
  tool({
    name: "list_files",
    description: "List the files under a folder. A large folder is listed one level deep.",
    schema: schemas.list,
    async run({ path, at }) {
      const root = inside(path);
      const paths = (await repository.list(revisions[at])).filter(under(root));
      const firstLevel = (each: string): string => each.slice(0, each.indexOf("/", root.length + 1) + 1 || undefined);
      const names = paths.length > MAX_NAMES ? unique(paths.map(firstLevel)) : paths;
      if (names.length === 0) throw new Error("There is no such folder.");
      return [...names.slice(0, MAX_NAMES), names.length > MAX_NAMES ? `(${names.length - MAX_NAMES} more)` : ""].join(
        "\n",
      );
    },
  }),
  tool({
    name: "file_history",
    description: "List the last commits that touched a file.",
    schema: schemas.history,
    run: async ({ path, at }) =>
      masked((await repository.history(revisions[at], inside(path))).join("\n")) || "No commits.",
  }),
];
