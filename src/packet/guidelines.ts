import { unique } from "../common/lists.ts";
import { tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import { linguist, matcher } from "./file-filters.ts";
import type { Subject } from "./ports.ts";

const NAMES = ["REVIEW.md", "AGENTS.md", "CLAUDE.md"];
const ATTRIBUTES = ".gitattributes";
const MAX_CHARS = 24_000;

export type Guidelines = { text: string; generated(path: string): boolean | undefined };

const foldersAbove = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

/** The maintainers' rules for these paths, from the default branch so that a change cannot rewrite them. */
export async function readGuidelines(
  { repository, trusted }: Subject,
  paths: string[],
  instructions: Readonly<Record<string, string>>,
): Promise<Guidelines> {
  const folders = unique(["", ...paths.flatMap(foldersAbove)]).sort();
  const candidates = folders.flatMap((folder) => [...NAMES, ATTRIBUTES].map((name) => folder + name));
  candidates.push(".github/copilot-instructions.md");
  const texts = await repository.readMany(trusted, candidates);
  const found = candidates.flatMap((path): [string, string][] =>
    texts.get(path)?.trim() ? [[path, texts.get(path) as string]] : [],
  );

  const written = found.filter(([path]) => !path.endsWith(ATTRIBUTES));
  const applying = Object.entries(instructions).filter(
    ([pattern]) => ["*", "**"].includes(pattern) || paths.some(matcher([pattern])),
  );
  // Short files pass their unused share on to the long ones.
  let left = MAX_CHARS;
  const files = written
    .sort(([, a], [, b]) => a.length - b.length)
    .map(([path, text], index) => {
      const kept = clip(text, Math.floor(Math.max(left, 0) / (written.length - index)));
      left -= kept.length;
      return tagged("guideline", kept, { from: path });
    });
  return {
    text: [...files, ...applying.map(([pattern, text]) => tagged("guideline", text, { for: pattern }))].join("\n"),
    generated: linguist(new Map(found.filter(([path]) => path.endsWith(ATTRIBUTES)))),
  };
}
