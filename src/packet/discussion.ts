import { dropInvisible } from "../common/invisible.ts";
import { masked } from "../common/secrets.ts";
import { paragraphs, tagged } from "../common/tagged.ts";
import { clip } from "../common/text.ts";
import { tokensIn } from "../common/tokens.ts";
import { visible } from "../common/visible.ts";
import { blindfold } from "./blindfold.ts";
import type { Comment, Discussion } from "./ports.ts";

const MAX_DESCRIPTION = 20_000;
const MAX_LINKED = 6000;
const MAX_COMMENT = 6000;
const MAX_DISCUSSION = 30_000;
/** For a small context the caps shrink by this much at a time, down to the least share. */
const SHRINK = 0.7;
const LEAST_SHARE = 0.01;

const BARE_COMMAND = /^\s*\/(council|huddle|6hats)(\s+([-—–]+[a-z]+\b|[#\d,]+|help|cancel))*\s*$/i;

/** Makes the functions that give people's Markdown as GitHub shows it, masked and free of earlier verdicts. */
function cleaners(discussion: Discussion) {
  const blind = blindfold(discussion);
  const tidy = (text: string): string => masked(text.replace(/^ *>[> ]*$/gm, "").trim());
  const isBare = (text: string): boolean => BARE_COMMAND.test(text);
  return {
    comment: ({ body, at }: Comment): string => (isBare(body) ? "" : tidy(blind(visible(body), { at }))),
    description: (body: string): string => (isBare(body) ? "" : tidy(blind(visible(body), { onlyMarkedQuotes: true }))),
    topic: (topic: string): string => tidy(blind(visible(topic, { keepsBareTags: true }), {})),
  };
}

/** Writers' comments first, then the newest, until the discussion's own cap. They stay in their order. */
function chosenComments(comments: Comment[], clean: (comment: Comment) => string, share: number): string {
  const kept = new Map<Comment, string>();
  let left = MAX_DISCUSSION * share;
  for (const comment of comments.toReversed().sort((a, b) => Number(b.writer) - Number(a.writer))) {
    const role = comment.writer ? "maintainer" : undefined;
    const text = tagged("comment", clip(clean(comment), MAX_COMMENT * share), { by: comment.author, role });
    if (text.length > left) break;
    left -= text.length;
    kept.set(comment, text);
  }
  const unseen = comments.length - kept.size;
  const note = unseen ? `(${unseen} more comments did not fit.)` : "";
  return [...comments.map((comment) => kept.get(comment)), note].filter(Boolean).join("\n");
}

/** A title is not Markdown: GitHub shows it as it was typed. */
const plain = (text: string): string => masked(dropInvisible(text));

/** What people wrote, within `maxTokens`, and the topic. */
export function describe(
  discussion: Discussion,
  topic: string,
  maxTokens = Number.POSITIVE_INFINITY,
): { text: string; topic: string } {
  const clean = cleaners(discussion);
  const description = clean.description(discussion.body);
  const linked = discussion.linked.map(({ number, title, body }) => ({
    number,
    issue: `${plain(title)}\n\n${masked(visible(body))}`,
  }));

  const within = (share: number): string =>
    paragraphs(
      tagged("title", plain(discussion.title), { by: discussion.author }),
      tagged("description", clip(description, MAX_DESCRIPTION * share)),
      ...linked.map(({ number, issue }) => tagged("linked_issue", clip(issue, MAX_LINKED * share), { number })),
      chosenComments(discussion.comments, clean.comment, share),
      tagged("failing_checks", clip(plain(discussion.failingChecks.join("\n")), MAX_LINKED * share)),
    );

  let text = within(1);
  for (let share = SHRINK; tokensIn(text) > maxTokens && share > LEAST_SHARE; share *= SHRINK) text = within(share);
  return { text, topic: clean.topic(topic) };
}

export function cleanComments(discussion: Discussion): Comment[] {
  const clean = cleaners(discussion);
  return discussion.comments.map((comment) => ({ ...comment, body: clip(clean.comment(comment), MAX_COMMENT) }));
}
