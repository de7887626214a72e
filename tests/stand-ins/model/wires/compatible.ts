import { parseJson } from "../../loopback.ts";
import { KEYS } from "../credentials.ts";
import { conversationProblems } from "../rules.ts";
import { anthropic, bearerOf } from "./anthropic.ts";
import { intoMessages, promptTokensOf, sendError, unknownParameters } from "./openai-common.ts";

const PARAMETERS = "model messages tools tool_choice max_tokens stream stream_options temperature top_p stop seed";
const FINISH_REASONS = { tool_use: "tool_calls", max_tokens: "length", refusal: "content_filter" };

function entriesOf({ role, content, reasoning_content, tool_calls = [], tool_call_id }) {
  if (role === "tool") return { role: "user", block: { type: "tool_result", tool_use_id: tool_call_id, content } };
  const blocks = [
    reasoning_content && { type: "thinking", thinking: "", signature: reasoning_content },
    content && { type: "text", text: content },
    ...tool_calls.map(({ id, function: called }) => {
      return { type: "tool_use", id, name: called.name, input: parseJson(called.arguments) };
    }),
  ];
  return blocks.filter(Boolean).map((block) => ({ role, block }));
}

function read(sent) {
  const problems = unknownParameters(sent, PARAMETERS);
  if (sent.model?.startsWith("gpt-5")) problems.push("Function tools need /v1/responses on this model.");
  if (sent.tools.some((tool) => !tool.function?.name)) problems.push("Missing required parameter: 'function'.");
  const [system, ...messages] = sent.messages;
  const body = {
    model: sent.model,
    system: system.content,
    tools: sent.tools.map(({ function: { parameters, ...tool } = {} }) => ({ ...tool, input_schema: parameters })),
    messages: intoMessages(messages.flatMap(entriesOf)),
    max_tokens: sent.max_tokens,
    stream: sent.stream,
    cache_control: { type: "ephemeral" },
  };
  return { body, problems };
}

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

function usageOf(usage, reply) {
  const prompt_tokens = reply.promptTokens ?? promptTokensOf(usage);
  return {
    prompt_tokens,
    prompt_tokens_details: { cached_tokens: usage.cache_read_input_tokens },
    completion_tokens: usage.output_tokens,
    total_tokens: prompt_tokens + usage.output_tokens,
  };
}

/** A script's `finish`, `promptTokens` and `noUsage` give the habits of particular servers. */
function framer({ id, model, stop_reason, usage }, sent, reply) {
  const head = { id, model, object: "chat.completion.chunk", created: 0 };
  const chunk = (delta, finish_reason = null) => data({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  const withUsage = sent.stream_options?.include_usage && !reply.noUsage;
  let index = -1;
  const translations = {
    message_start: () => ": started\n\n",
    ping: () => ": waiting\n\n",
    content_block_start({ content_block: { type, id, name } }) {
      if (type !== "tool_use") return chunk({ role: "assistant", content: "" });
      index++;
      return chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    },
    content_block_delta({ delta: { text, signature, partial_json } }) {
      if (signature)
        return [...signature.match(/.{1,20}/g)].map((piece) => chunk({ reasoning_content: piece })).join("");
      return chunk(
        text === undefined ? { tool_calls: [{ index, function: { arguments: partial_json } }] } : { content: text },
      );
    },
    message_delta: () => chunk({}, reply.finish ?? FINISH_REASONS[stop_reason] ?? "stop"),
    message_stop: () =>
      `${withUsage ? data({ ...head, choices: [], usage: usageOf(usage, reply) }) : ""}data: [DONE]\n\n`,
    error: ({ error }) => data({ error: { message: error.message, type: "server_error", code: 503 } }),
  };
  return (event) => translations[event.type]?.(event) ?? "";
}

/** Chat Completions. A local server needs no key. */
export const compatible = {
  ...anthropic,
  name: "compatible",
  callPath: /^\/compatible\/v1\/chat\/completions$/,
  modelsPath: /^\/compatible\/v1\/models$/,
  describeModel: () => ({ object: "list", data: [] }),
  isSignedIn: (headers) => [undefined, KEYS.compatible].includes(bearerOf(headers)),
  read,
  problemsIn: conversationProblems,
  strictRefusal: "Failed to initialize samplers: failed to parse grammar",
  framer,
  sendError,
};
