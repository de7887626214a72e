import { Failure } from "../../common/failure.ts";
import type { Finding } from "../../findings/finding.ts";
import type { Conversation } from "../../github/conversation.ts";
import { forget, remember, rememberDismissal } from "../../memory/commands.ts";
import type { Block } from "../../report/blocks.ts";
import { toText } from "../../report/markdown.ts";
import type { CommandRequest } from "../1-parse-event.ts";
import { type Answer, plainAnswer } from "../answer.ts";
import type { Context } from "../context.ts";

/** Where a command was typed. */
const urlOfComment = ({ notes, url }: Conversation, commentId: number | undefined): string =>
  notes.find(({ id }) => id === commentId)?.url ?? url;

/** Carries out `--remember` or `--forget`, for a writer. */
export async function changeMemory(
  { name, text }: { name: "remember" | "forget"; text: string },
  { id, by, comment }: CommandRequest,
  { github, conversation }: Context,
): Promise<Answer> {
  const origin = { key: id, by, url: urlOfComment(conversation, comment?.id) };
  try {
    const blocks = await (name === "remember"
      ? remember(github, { ...origin, rule: text })
      : forget(github, { ...origin, id: text }));
    return { id, blocks, notice: toText(blocks) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...plainAnswer(id, `${error.message} ${error.fix}`), refused: true };
  }
}

/** Remembers why findings were dismissed, and says so. An author's word on their own change teaches nothing. */
export async function rememberDismissals(
  findings: Finding[],
  { run, commentId }: { run: string; commentId?: number | undefined },
  { github, conversation }: Context,
): Promise<Block[]> {
  const url = urlOfComment(conversation, commentId);
  const said: Block[] = [];
  for (const finding of findings) {
    const { dismissal } = finding;
    if (!dismissal?.clears || dismissal.byAuthor) continue;
    const { by, why } = dismissal;
    said.push(...(await rememberDismissal(github, { finding, why, by, url, key: `${run}-${finding.id}` })));
  }
  return said;
}
