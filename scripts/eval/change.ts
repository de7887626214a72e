import { packageFiles } from "../packages.ts";

type Tree = Record<string, string>;

/** Lines of a file as `changeOf` returns it: LEFT counts in `before`, RIGHT in `after`. */
export interface Place {
  path: string;
  side: "LEFT" | "RIGHT";
  lines: [first: number, last: number];
}

/** A pull request between two published versions. It undoes a real fix, or is clean and has no `bugs`. */
export interface TestCase {
  id: string;
  package: string;
  from: string;
  to: string;
  paths: string[];
  title: string;
  split: "tune" | "report";
  bugs: { what: string; at: Place[] }[];
}

const CODE = /\.[cm]?[jt]s$/;
const NOT_SOURCE = /(^|\/)(\.|(dist|tests?|examples?|bench(marks?)?|fixtures)\b)|\.(min|test|test-d|spec)\./;

const BLOCK_COMMENT = /^[ \t]*\/\*(?:(?!\*\/)[\s\S])*\*\/\r?\n(?:\r?\n)?/gm;
const LINE_COMMENTS = /(?:^[ \t]*\/\/.*\r?\n)+/gm;
const TRAILING_COMMENT = /(?<=\S) +\/\/ .*/g;

/** The source trees on both sides of a case. They differ only under `paths`, and not by a telling comment. */
export async function changeOf(
  testCase: Pick<TestCase, "package" | "from" | "to" | "paths">,
): Promise<{ before: Tree; after: Tree }> {
  const { package: name, paths } = testCase;
  const [from, to] = await Promise.all([sourceOf(name, testCase.from), sourceOf(name, testCase.to)]);
  const changed = (path: string) => paths.some((root) => `${path}/`.startsWith(`${root}/`));

  const side = (own: Tree, other: Tree): Tree =>
    Object.fromEntries([
      ...Object.entries(from).filter(([path]) => !changed(path)),
      ...Object.entries(own)
        .filter(([path]) => changed(path))
        .map(([path, text]) => [path, keepSharedComments(text, other[path] ?? "")]),
    ]);
  return { before: side(from, to), after: side(to, from) };
}

async function sourceOf(name: string, version: string): Promise<Tree> {
  const files = Object.entries(await packageFiles(name, version));
  return Object.fromEntries(files.filter(([path]) => CODE.test(path) && !NOT_SOURCE.test(path)));
}

/** A comment that came with a fix explains the bug, so drop every comment that the other side lacks. */
function keepSharedComments(text: string, other: string): string {
  return [BLOCK_COMMENT, LINE_COMMENTS, TRAILING_COMMENT].reduce((kept, pattern) => {
    const shared = new Set(other.match(pattern)?.map((comment) => comment.trim()));
    return kept.replace(pattern, (comment) => (shared.has(comment.trim()) ? comment : ""));
  }, text);
}
