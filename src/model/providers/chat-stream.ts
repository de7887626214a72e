import { randomUUID } from "node:crypto";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import { getOrCreate } from "../../common/get-or-create.ts";
import type { Meter } from "../meter.ts";
import { endedEarly, usageFrom } from "./openai-common.ts";

/** What servers add to OpenAI's format, and want back: thinking as text, or signed. */
type Extras = { reasoning?: string; reasoning_content?: string; reasoning_details?: unknown[] };
type Delta = ChatCompletionChunk.Choice.Delta & Extras;
type CallDelta = ChatCompletionChunk.Choice.Delta.ToolCall;

type Call = { id: string; type: "function"; function: { name: string; arguments: string } };
type AssistantMessage = Extras & { role: "assistant"; content: string; refusal?: string; tool_calls?: Call[] };

const TEXT_FIELDS = ["content", "refusal", "reasoning", "reasoning_content"] as const;

function addToCall(calls: Map<unknown, Call>, delta: CallDelta, meter: Meter): void {
  const { index, id, type: _, function: piece, ...extras } = delta;
  // Some servers leave out the index, and some the id.
  const call = getOrCreate(calls, index ?? id, (): Call => {
    return { id: id || `call_${randomUUID()}`, type: "function", function: { name: "", arguments: "" } };
  });
  Object.assign(call, extras);
  call.function.name ||= piece?.name ?? "";
  call.function.arguments += piece?.arguments ?? "";
  meter.wrote(piece?.arguments ?? "");
}

function addToMessage(message: AssistantMessage, delta: Delta, meter: Meter): void {
  for (const field of TEXT_FIELDS) {
    const text = delta[field];
    if (!text) continue;
    message[field] = (message[field] ?? "") + text;
    meter.wrote(text);
  }
  if (delta.reasoning_details?.length) {
    message.reasoning_details ??= [];
    message.reasoning_details.push(...delta.reasoning_details);
  }
}

/** Joins a stream's chunks. The SDK's own helper throws on a cut-off answer, and keeps only the last piece of an extra. */
export async function readChunks(
  chunks: AsyncIterable<ChatCompletionChunk>,
  meter: Meter,
): Promise<{ message: AssistantMessage; finish: string; promptTokens: number | undefined }> {
  const message: AssistantMessage = { role: "assistant", content: "" };
  const calls = new Map<unknown, Call>();
  let finish: string | undefined;
  let promptTokens: number | undefined;
  for await (const { choices, usage } of chunks) {
    if (usage) {
      promptTokens = usage.prompt_tokens;
      meter.report(usageFrom(promptTokens, usage.completion_tokens, usage.prompt_tokens_details));
    }
    const choice = choices?.[0];
    if (!choice) continue;
    meter.wrote();
    addToMessage(message, choice.delta ?? {}, meter);
    for (const delta of choice.delta?.tool_calls ?? []) addToCall(calls, delta, meter);
    finish = choice.finish_reason ?? finish;
  }
  if (!finish) throw endedEarly();
  if (calls.size > 0) message.tool_calls = [...calls.values()];
  return { message, finish, promptTokens };
}
