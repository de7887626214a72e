import { masked } from "../common/secrets.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { clip, visible } from "../common/text.ts";
import type { Comment, Discussion } from "./ports.ts";

const MAX_DESCRIPTION = 20_000;
const MAX_LINKED = 6000;
const MAX_COMMENT = 6000;
const MAX_DISCUSSION = 30_000;
/** Fewer letters than this could match a verdict by chance. */
const TELLING_LENGTH = 24;

const BARE_COMMAND = /^\s*\/(council|huddle|6hats)(\s+([-—–]+[a-z]+\b|[#\d,]+|help|cancel))*\s*$/i;

/** Letters and digits alone, since quoting changes markup and wrapping. */
const gist = (text: string): string => text.replace(/<[^<>]*>|\]\([^()]*\)|[^\p{L}\p{N}]/gu, "").toLowerCase();

/** Makes the function that removes from a person's text what they took from a verdict posted before it. */
function blindfold({ verdicts, comments, body }: Discussion): (text: string, at?: string) => string {
  const ours = verdicts.map(({ body, at }) => ({ gist: gist(visible(body)), at }));
  const theirs = ours.length ? comments.map(({ body, at }) => ({ gist: gist(body), at })) : [];
  return (text, at = "9999") => {
    const isOurs = (line: string): boolean => {
      const words = gist(line);
      const quoted = /^\s*>/.test(line);
      // The description can be edited at any time, so there only a marked quote is known to be one.
      if (words.length < (quoted ? 1 : TELLING_LENGTH) || (!quoted && text === body)) return false;
      const source = ours.find((verdict) => verdict.at <= at && verdict.gist.includes(words));
      return !!source && (quoted || !theirs.some((comment) => comment.at < source.at && comment.gist.includes(words)));
    };
    if (BARE_COMMAND.test(text)) return "";
    const lines = visible(text).split("\n");
    return lines
      .filter((line) => !isOurs(line))
      .join("\n")
      .replace(/^ *>[> ]*$/gm, "")
      .trim();
  };
}

/** Writers' comments first, then the newest, until the discussion's own cap. */
function chosen(comments: Comment[], clean: (text: string, at: string) => string): string[] {
  const kept = new Map<Comment, string>();
  let left = MAX_DISCUSSION;
  let unseen = comments.length;
  for (const comment of comments.toReversed().sort((a, b) => Number(b.writer) - Number(a.writer))) {
    const body = clip(masked(clean(comment.body, comment.at)), MAX_COMMENT);
    const text = tagged("comment", body, { by: comment.author, role: comment.writer ? "maintainer" : undefined });
    if (text.length > left) break;
    left -= text.length;
    unseen--;
    kept.set(comment, text);
  }
  const note = unseen ? `(${unseen} more comments did not fit.)` : "";
  return [...comments.map((comment) => kept.get(comment) ?? ""), note].filter(Boolean);
}

/** What people wrote, and the topic: masked, without hidden text, and free of earlier verdicts. */
export function describe(discussion: Discussion, topic: string): { text: string; topic: string } {
  const { title, body, author, comments, linked, failingChecks } = discussion;
  const clean = blindfold(discussion);
  const issues = masked(linked).flatMap(({ number, title, body, decision = "" }) => [
    tagged("linked_issue", clip(`${title}\n\n${visible(body)}`, MAX_LINKED), { number }),
    tagged("decision_record", clip(decision, MAX_LINKED), { issue: number }),
  ]);
  const text = paragraphs(
    tagged("title", masked(visible(title)), { by: author }),
    tagged("description", clip(masked(clean(body)), MAX_DESCRIPTION)),
    ...issues,
    chosen(comments, clean).join("\n"),
    tagged("failing_checks", clip(masked(failingChecks.join("\n")), MAX_LINKED)),
  );
  return { text, topic: masked(clean(topic)) };
}

export function cleanComments(discussion: Discussion): Comment[] {
  const clean = blindfold(discussion);
  return discussion.comments.map((comment) => ({
    ...comment,
    body: clip(masked(clean(comment.body, comment.at)), MAX_COMMENT),
  }));
}
