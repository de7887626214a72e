import type { Direct } from "../../command/direct.ts";
import type { CommandRequest } from "../1-parse-event.ts";
import { type Answer, plainAnswer, postAnswer } from "../answer.ts";
import { cancelNote } from "../cancel.ts";
import type { Context } from "../context.ts";
import { help } from "../help.ts";
import type { Result } from "../services.ts";
import { planDismissal } from "./dismiss.ts";
import { changeMemory, rememberDismissals } from "./memory.ts";

/** Carries out a command that needs no model. */
export async function runDirect(
  request: CommandRequest,
  { command, under }: { command: Direct; under: number | undefined },
  context: Context,
): Promise<Result> {
  const { history, writer } = context;
  const { id } = request;
  const reply = (answer: Answer): Promise<Result> => postAnswer(writer, { ...answer, under });

  if (command.name === "help") return reply({ id, blocks: help(), notice: "Posted the help." });
  if (command.name === "hint") return reply({ ...plainAnswer(id, command.text), refused: true });
  if (command.name === "cancel") {
    // The running job looks for this among the conversation's own comments.
    const note = cancelNote(history, id);
    return postAnswer(writer, plainAnswer(note.id, note.text));
  }

  if (command.name !== "dismiss")
    return reply(await changeMemory({ name: command.name, text: command.text }, request, context));
  const { answer, findings } = await planDismissal({ request, text: command.text, under }, context);
  const remembered = await rememberDismissals(findings, { run: id, commentId: request.comment?.id }, context);
  return reply({ ...answer, blocks: [...answer.blocks, ...remembered] });
}
