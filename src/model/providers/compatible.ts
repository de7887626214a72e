import OpenAI from "openai";
import type * as Chat from "openai/resources/chat/completions";
import { Failure } from "../../common/failure.ts";
import type { Connection, ProviderRequest } from "../connection.ts";
import { promptTokensIn } from "../meter.ts";
import type { Message, Stop } from "../model.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { readChunks } from "./chat-stream.ts";
import { withoutHeaders } from "./custom-headers.ts";
import { inputFrom } from "./openai-common.ts";

const STOPS: Record<string, Stop> = { length: "cut_off", content_filter: "refused", error: "malformed" };

/** No server cuts a prompt to less than this, so a lower count is a server that does not really count. */
const SMALLEST_CONTEXT = 1000;
/** Our estimate is high, but never by this much. */
const MAX_OVERESTIMATE = 4;

function messagesOf(message: Message): Chat.ChatCompletionMessageParam[] {
  if (message.role === "assistant") return [message.native as Chat.ChatCompletionAssistantMessageParam];
  const results = message.content.filter((block) => block.type === "tool_result");
  if (results.length > 0) return results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
  // Not every server takes a list of parts.
  return [{ role: "user", content: message.content.map(({ text }) => text).join("\n\n") }];
}

function bodyOf(request: ProviderRequest): Chat.ChatCompletionCreateParamsStreaming {
  const { model, system, tools, strict, messages, maxTokens } = request;
  return {
    model,
    messages: [{ role: "system", content: system }, ...messages.flatMap(messagesOf)],
    tools: tools.map(({ schema, ...tool }) => ({
      type: "function",
      function: { ...tool, parameters: schema, ...(strict && { strict }) },
    })),
    // More servers know this name than `max_completion_tokens`.
    max_tokens: maxTokens,
    stream: true,
    stream_options: { include_usage: true },
  };
}

/** Ollama drops what does not fit its context, and answers all the same. That seat has not read the change. */
function requireWholePrompt(request: ProviderRequest, counted = 0): void {
  const sent = promptTokensIn(request);
  if (counted < SMALLEST_CONTEXT || counted * MAX_OVERESTIMATE >= sent) return;
  throw new Failure(
    `the server read only ${counted} of about ${sent} tokens`,
    "Give the model a larger context on the server, and state it as `context` under `prices` in `.github/council.yml`.",
  );
}

/** Chat Completions, as Ollama, vLLM, llama.cpp, LiteLLM and OpenRouter serve it. */
export function connect(env: Env): Connection {
  const key = variable(env, "COMPATIBLE_API_KEY");
  const client = new OpenAI({
    baseURL: baseUrlOf(env, "compatible"),
    // For each of these that is left out, the SDK would use OpenAI's variable.
    apiKey: "unused",
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: { ...withoutHeaders(env.OPENAI_CUSTOM_HEADERS), authorization: key ? `Bearer ${key}` : null },
    maxRetries: 0,
  });
  return {
    async send(request, meter, signal) {
      const chunks = await client.chat.completions.create(bodyOf(request), { signal });
      meter.accept();
      const { message, finish, promptTokens } = await readChunks(chunks, meter);
      requireWholePrompt(request, promptTokens);

      // Some servers end a turn of tool calls with `stop`.
      const natural = message.tool_calls ? "tool_use" : "ended";
      const stop = message.refusal ? "refused" : (STOPS[finish] ?? natural);
      const calls = stop === "tool_use" ? (message.tool_calls ?? []) : [];
      return {
        stop,
        calls: calls.map(({ id, function: called }) => ({ id, name: called.name, input: inputFrom(called.arguments) })),
        refusal: stop === "refused" ? (message.refusal ?? finish) : undefined,
        native: message,
      };
    },
    // Servers list a model under names other than those that they answer to, so this checks only the URL and the key.
    lookUp: (_model, signal) => client.models.list({ signal }),
  };
}
