import { digest } from "../common/digest.ts";
import { explain } from "../common/failure.ts";
import { masked } from "../common/secrets.ts";
import { type NewNote, postNote } from "../publish/post-note.ts";
import type { Writer } from "../publish/writer.ts";
import type { Result } from "./services.ts";

/** An answer that needs no model. `notice` says the same in a log. */
export type Answer = NewNote & { notice: string; failed?: boolean; refused?: boolean };

export const plainAnswer = (id: string, text: string): Answer => ({ id, blocks: [text], notice: text });

export function failureAnswer(id: string, error: unknown): Answer {
  const { cause, fix } = masked(explain(error));
  const notice = `${cause} ${fix}`.trim();
  return { id, blocks: [`**Council did not run.** ${notice}`], notice, failed: true };
}

/** Each person is told once. */
export function denial(login: string, permission: string): Answer {
  const text = `Only people with ${permission} access to this repository can start Council, since each run costs money. Ask a maintainer.`;
  return { ...plainAnswer(`denied-${digest(login)}`, text), refused: true };
}

export function needsWriteAccess(login: string): Answer {
  const text =
    "Only people with write access to this repository can dismiss a finding, or change what Council remembers.";
  return { ...plainAnswer(`not-a-writer-${digest(login)}`, text), refused: true };
}

export async function postAnswer(writer: Writer, answer: Answer): Promise<Result> {
  const { notice, failed, refused } = answer;
  return { end: failed ? "failed" : "answered", notice, refused, url: await postNote(writer, answer) };
}
