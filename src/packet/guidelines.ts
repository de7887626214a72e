import { posix } from "node:path";
import { showInvisible } from "../common/invisible.ts";
import { unique } from "../common/lists.ts";
import { foldersAbove } from "../common/paths.ts";
import { masked, maskFile } from "../common/secrets.ts";
import { tagged } from "../common/tagged.ts";
import { clip, count } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { matcher } from "./patterns.ts";
import type { Code } from "./ports.ts";

const NAMES = ["REVIEW.md", "AGENTS.md", "CLAUDE.md"];
const COPILOT = ".github/copilot-instructions.md";
/** How far links and imports are followed, and how many at each step. */
const MAX_HOPS = 4;
const MAX_IMPORTS = 50;
/** With more files than this, each one's share would be too short to say anything. */
const MAX_SHOWN = 24;

/** Git keeps a symlink as a file that holds the path of its target. */
const LINK = /^\S{1,300}$/;
/** `@docs/style.md`, as coding agents read it. The ending tells it from a mention or a package. */
const IMPORT = /(?<=^|\s)@([\p{L}\w./-]{1,200}\.[A-Za-z]+|README)(?![\w/-])/gu;
const CODE = /```.*?```|`[^`\n]*`/gs;

export type Guideline = { path: string; text: string };

export const isGuideline = (path: string): boolean => path === COPILOT || NAMES.includes(posix.basename(path));

const isLink = ({ text }: Guideline): boolean => LINK.test(text);

/** The files of the repository that a guideline links to or imports. */
function targetsOf(file: Guideline): string[] {
  const imports = [...file.text.replace(CODE, "").matchAll(IMPORT)].map(([, target = ""]) => target);
  return (isLink(file) ? [file.text] : imports)
    .filter((target) => !posix.isAbsolute(target))
    .map((target) => posix.join(posix.dirname(file.path), target))
    .filter((path) => !path.startsWith(".."));
}

/** The maintainers' rules for these paths, masked. They come from the default branch, so a change cannot rewrite them. */
export async function readGuidelines({ repository, trusted }: Code, paths: string[]): Promise<Guideline[]> {
  const folders = unique(["", ...paths.flatMap(foldersAbove)]).sort();
  let wanted = [...folders.flatMap((folder) => NAMES.map((name) => folder + name)), COPILOT];
  const asked = new Set<string>();
  const files: Guideline[] = [];
  for (let hop = 0; hop <= MAX_HOPS && wanted.length > 0; hop++) {
    const texts = await repository.readMany(trusted, wanted);
    const found = wanted.map((path) => ({ path, text: texts.get(path) ?? "" })).filter(({ text }) => text.trim());
    files.push(...found);
    for (const path of wanted) asked.add(path);
    wanted = unique(found.flatMap(targetsOf))
      .filter((path) => !asked.has(path))
      .slice(0, MAX_IMPORTS);
  }
  return files.map(({ path, text }) => ({ path, text: showInvisible(maskFile(path, text).text) }));
}

/** Shares the tokens out. Short files pass their unused share on to the long ones. */
function fitted(files: Guideline[], maxTokens: number): Guideline[] {
  let left = maxTokens;
  return files
    .toSorted((a, b) => a.text.length - b.text.length)
    .map(({ path, text }, index) => {
      const share = Math.max(left, 0) / (files.length - index);
      const kept = clip(text, Math.floor((text.length * share) / tokensIn(text)));
      left -= tokensIn(tagged("guideline", kept, { from: path }));
      return { path, text: kept };
    });
}

/** The files, and those of the config's `instructions` that apply to the paths, for a prompt. */
export function describeGuidelines(
  files: Guideline[],
  paths: string[],
  instructions: Readonly<Record<string, string>>,
  maxTokens: number,
): string {
  const configured = Object.entries(instructions)
    .filter(([pattern]) => ["*", "**"].includes(pattern) || paths.some(matcher([pattern])))
    .map(([pattern, text]) => tagged("guideline", masked(text), { for: pattern }));

  const read = new Set(files.map(({ path }) => path));
  const written = files.filter((file) => !isLink(file) || !targetsOf(file).some((path) => read.has(path)));
  const outermost = written.toSorted((a, b) => foldersAbove(a.path).length - foldersAbove(b.path).length);
  const shown = fitted(outermost.slice(0, MAX_SHOWN), maxTokens - tokensIn(configured.join("\n")));
  const unseen = written.length - shown.length;
  const note = unseen ? [`(${count(unseen, "more guideline file")} did not fit.)`] : [];
  return [...shown.map(({ path, text }) => tagged("guideline", text, { from: path })), ...configured, ...note].join(
    "\n",
  );
}
