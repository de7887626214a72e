import { expand } from "brace-expansion";
import ignore, { type Ignore } from "ignore";

const MAX_EXPANSIONS = 1000;

/** Patterns as git reads them, where braces are plain characters. */
export const gitRules = (patterns: readonly string[]): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);

/** Patterns as people write them in a config: those of `.gitignore`, with `{a,b}` and a leading `./`. */
export function configRules(patterns: readonly string[]): Ignore {
  const expanded = patterns.flatMap((pattern) =>
    pattern.includes("{") ? expand(pattern, { max: MAX_EXPANSIONS }) : pattern,
  );
  return gitRules(expanded.map((pattern) => pattern.replace(/^(!?)\.\//, "$1")));
}

export function matcher(patterns: readonly string[]): (path: string) => boolean {
  const rules = configRules(patterns);
  return (path) => rules.ignores(path);
}
