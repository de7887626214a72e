/** Where a secret stands in a text. */
export type Span = { from: number; to: number };

/**
 * How a file reads `password = word`. In `source` the word is code. In `settings` it is a value, and in a `script`
 * too, up to the next shell operator. In `prose`, and in a file of no known kind, it may be either.
 */
export type Syntax = "source" | "settings" | "script" | "prose";

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py[iw]?|rb|rake|php|go|rs|java|kts?|scala|groovy|gradle|swift|mm?|[ch](pp|c|xx|\+\+)?|cs|fs|vb|dart|exs?|erl|hs|clj|lua|p[lm]|r|jl|zig|sol|sql|tf|hcl|proto|graphql|nix|bicep|coffee|astro|ino|erb|ejs|cshtml|razor|jsp|s?css|html?)$|(Jenkins|Vagrant|Gem|Rake|Fast)file$/i;
const SCRIPT =
  /\.((ba|z|k|fi)?sh|bat|cmd|ps1|mk)$|(^|\/)(\.github\/|\.gitlab-ci|(Docker|Container|Make|Proc)file|\.(envrc|(ba|z)shrc|profile)$)/i;
const SETTINGS =
  /\.(ya?ml|toml|ini|cfg|cnf|conf|config|properties|json[c5]?|xml|plist|tfvars|service)(\.(example|sample|template|dist|j2))?$|(^|[/.])env([.-][^/]*)?$|(^|\/)(\.\w+rc|_netrc|\.s3cfg|credentials|(kube)?config)$/i;
/** Here `password` is the label of a field, in some language. */
const TRANSLATIONS = /(^|\/)(i18n|l10n|locales?|lang|translations?)\/|(^|\/)(messages[^/]*|strings\.xml)$/i;

/** Here it is the name of a package or a script. */
const PACKAGE_LISTS = /(^|\/)(package(-lock)?|composer|deno)\.json$/;

export function syntaxOf(path: string): Syntax {
  if (SOURCE.test(path)) return "source";
  if (SCRIPT.test(path)) return "script";
  if (TRANSLATIONS.test(path) || PACKAGE_LISTS.test(path)) return "prose";
  return SETTINGS.test(path) ? "settings" : "prose";
}

/** Looking back no further than this keeps a file of one long line quick. */
const LOOK_BACK = 200;

export function lineBefore(text: string, index: number): string {
  const near = text.slice(Math.max(0, index - LOOK_BACK), index);
  return near.slice(near.lastIndexOf("\n") + 1);
}

const withoutClosed = (start: string): string => start.replace(/"[^"]*"|'[^']*'|`[^`]*`|\/\*.*?\*\//g, "");

/** Whether a line of source that starts like this is now inside a string or a comment. */
export const opensText = (start: string): boolean => /["'`]|\/\/|(^|\s)(#|--)\s|^\s*\*\s/.test(withoutClosed(start));

/** The quote of the string that such a line is inside, if any. */
export const openQuote = (start: string): string | undefined => /["'`]/.exec(withoutClosed(start))?.[0];

export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
