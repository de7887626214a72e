import { Failure, messageOf } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { visible } from "../common/visible.ts";
import type { Finding } from "../findings/finding.ts";
import type { GitHub } from "../github/client.ts";
import { type Block, md } from "../report/blocks.ts";
import { append, readContents } from "./append.ts";
import { type Entry, entryId } from "./entry.ts";
import { standingEntries } from "./issue.ts";

const MAX_CHARS = 1000;
const MAX_TITLE = 200;

/** `key` is the same when a command is carried out again. `url` is where `by` typed it. */
type Origin = { key: string; by: string; url: string };

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const howToForget = (id: string): Block => md`To end it, type ${{ code: `/council --forget ${id}` }}.`;

/** What people see of it on GitHub, so that nothing hidden is remembered. */
const asShown = (typed: string): string => masked(visible(typed, { keepsBareTags: true })).trim();

function ruleIn(typed: string): string {
  const rule = asShown(typed);
  if (!rule) throw new Failure("There is no rule to remember.", "Type `/council --remember RULE`.");
  if (rule.length > MAX_CHARS) {
    throw new Failure(
      `That rule has ${rule.length} characters, and the most is ${MAX_CHARS}.`,
      "Shorten it, or put it in `REVIEW.md`.",
    );
  }
  return rule;
}

/** Each of these gives the answer to post. The caller has checked that `by` has write access. */
export async function remember(github: GitHub, { rule, key, by, url }: Origin & { rule: string }): Promise<Block[]> {
  const entry: Entry = { kind: "rule", text: ruleIn(rule), key, by, url };
  const contents = await readContents(github);
  if (!contents) {
    return [
      md`**Not remembered:** Council keeps its memory in an issue, and this repository has issues turned off. Add this line to \`REVIEW.md\` on the default branch instead:`,
      { listing: `- ${oneLine(entry.text)}` },
    ];
  }
  const same = standingEntries(contents.entries).find(
    (stored) => stored.kind === "rule" && stored.key !== key && oneLine(stored.text) === oneLine(entry.text),
  );
  if (same) return [md`That is already remembered, as ${{ text: same.id, url: same.commentUrl }}.`];
  const link = { text: entryId(entry), url: await append(github, contents, entry) };
  return [
    md`**Remembered** as ${link}. Reviews will follow it, except on pull requests that ${by} already has open.`,
    howToForget(link.text),
  ];
}

export async function forget(github: GitHub, { id, key, by, url }: Origin & { id: string }): Promise<Block[]> {
  const target = id.toLowerCase().replace(/^[\s`'"<]+|[\s`'">.]{1,9}$/g, "");
  if (/^(decision|adr)-/.test(target)) {
    throw new Failure(
      "A decision is superseded, not forgotten.",
      "Record a new one with `/council --decided`, take the `decided` label off its issue, or change the ADR's status.",
    );
  }
  const contents = await readContents(github);
  const entry = contents?.entries.find((stored) => stored.kind !== "forget" && stored.id === target);
  if (!contents || !entry) {
    throw new Failure(
      `Nothing is remembered as "${clip(target, 40)}".`,
      "Each entry on the issue labelled `council-memory` shows its id, such as `rule-1a2b3c4`.",
    );
  }
  const isForgotten = contents.entries.some((stored) => stored.kind === "forget" && stored.target === target);
  if (!isForgotten) await append(github, contents, { kind: "forget", target, key, by, url });
  return [md`**Forgotten:** ${{ text: target, url: entry.commentUrl }}.`];
}

/**
 * The caller has also checked that `by` is not the pull request's author. With no reason there is nothing to learn.
 * The dismissal stands whatever happens here, so this does not throw.
 */
export async function rememberDismissal(
  github: GitHub,
  { finding, why, key, by, url }: Origin & { finding: Pick<Finding, "title" | "path">; why: string },
): Promise<Block[]> {
  const text = clip(asShown(why), MAX_CHARS);
  if (!text) return [];
  const title = clip(finding.title, MAX_TITLE);
  const entry: Entry = { kind: "dismissal", text, title, path: finding.path, key, by, url };
  try {
    const contents = await readContents(github);
    if (!contents) return [md`The reason is not remembered for other pull requests, as issues are turned off here.`];
    const link = { text: entryId(entry), url: await append(github, contents, entry) };
    return [md`The reason is remembered for other pull requests, as ${link}.`, howToForget(link.text)];
  } catch (error) {
    return [md`The reason could not be remembered for other pull requests: ${messageOf(error)}`];
  }
}
