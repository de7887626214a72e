import { parseJson } from "../../loopback.ts";
import { KEYS } from "../credentials.ts";
import { newId } from "../message.ts";
import { conversationProblems } from "../rules.ts";
import { anthropic, bearerOf, namedEvent } from "./anthropic.ts";
import { intoMessages, promptTokensOf, sendError, unknownParameters } from "./openai-common.ts";

const PARAMETERS = `model input instructions tools tool_choice parallel_tool_calls max_output_tokens reasoning text store
  include stream prompt_cache_key prompt_cache_options metadata service_tier truncation`;
const BREAKPOINT = { cache_control: { type: "ephemeral" } };
const INCOMPLETE = { max_tokens: "max_output_tokens", refusal: "content_filter" };

function entriesOf(item) {
  const said = (block) => ({ role: "assistant", block });
  if (item.type === "reasoning") return said({ type: "thinking", thinking: "", signature: item.encrypted_content });
  if (item.type === "function_call")
    return said({ type: "tool_use", id: item.call_id, name: item.name, input: parseJson(item.arguments) });
  if (item.type === "function_call_output")
    return { role: "user", block: { type: "tool_result", tool_use_id: item.call_id, content: item.output } };
  return item.content.map(({ type, text, prompt_cache_breakpoint }) => ({
    role: item.role,
    block: {
      type: type === (item.role === "user" ? "input_text" : "output_text") ? "text" : undefined,
      text,
      ...(prompt_cache_breakpoint && BREAKPOINT),
    },
  }));
}

function* strictProblems(schema) {
  const { properties = {}, required = [], items, anyOf = [] } = schema;
  if (schema.type === "object" && schema.additionalProperties !== false) yield "'additionalProperties' must be false";
  for (const key of Object.keys(properties)) if (!required.includes(key)) yield `'required' is missing '${key}'`;
  for (const child of [...Object.values(properties), items, ...anyOf]) if (child) yield* strictProblems(child);
}

function read(sent) {
  const problems = unknownParameters(sent, PARAMETERS);
  for (const { type, name, parameters, strict } of sent.tools) {
    if (type !== "function" || !name) problems.push("Missing required parameter: 'tools[0].name'.");
    if (strict) problems.push(...[...strictProblems(parameters)].map((why) => `Invalid schema for '${name}': ${why}`));
  }
  const marksCache = sent.input.some(({ content }) => content?.some((part) => part.prompt_cache_breakpoint));
  if (marksCache && sent.model !== "gpt-5.6") problems.push("prompt_cache_breakpoint is not supported on this model.");
  const body = {
    model: sent.model,
    system: sent.instructions,
    tools: sent.tools.map(({ type: _, parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    messages: intoMessages(sent.input.flatMap(entriesOf)),
    max_tokens: sent.max_output_tokens,
    stream: sent.stream,
    ...BREAKPOINT,
  };
  return { body, problems };
}

function itemOf(block, sent) {
  if (block.type === "thinking") {
    const asked = sent.include?.includes("reasoning.encrypted_content");
    return { type: "reasoning", id: newId("rs"), summary: [], ...(asked && { encrypted_content: block.signature }) };
  }
  if (block.type === "text") {
    const content = [{ type: "output_text", text: block.text, annotations: [] }];
    return { type: "message", id: newId("msg"), role: "assistant", status: "completed", content };
  }
  const call = { call_id: block.id, name: block.name, arguments: JSON.stringify(block.input) };
  return { type: "function_call", id: newId("fc"), status: "completed", ...call };
}

function usageOf(usage) {
  const input_tokens = promptTokensOf(usage);
  const { output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
  return {
    input_tokens,
    input_tokens_details: { cached_tokens: cache_read_input_tokens, cache_write_tokens: cache_creation_input_tokens },
    output_tokens,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input_tokens + output_tokens,
  };
}

function framer(message, sent) {
  const output = message.content.map((block) => itemOf(block, sent));
  const opened = { id: newId("resp"), object: "response", status: "in_progress", output: [], error: null, usage: null };
  const reason = INCOMPLETE[message.stop_reason];
  const status = reason ? "incomplete" : "completed";
  const ended = {
    ...opened,
    status,
    output,
    incomplete_details: reason ? { reason } : null,
    usage: usageOf(message.usage),
  };
  const translations = {
    message_start: () => ({ type: "response.created", response: opened }),
    content_block_start: ({ index }) => ({
      type: "response.output_item.added",
      output_index: index,
      item: output[index],
    }),
    content_block_delta({ index, delta: { text, partial_json } }) {
      if (text !== undefined) return { type: "response.output_text.delta", output_index: index, delta: text };
      return (
        partial_json && { type: "response.function_call_arguments.delta", output_index: index, delta: partial_json }
      );
    },
    content_block_stop: ({ index }) => ({
      type: "response.output_item.done",
      output_index: index,
      item: output[index],
    }),
    message_stop: () => ({ type: `response.${status}`, response: ended }),
    error: ({ error }) => ({
      type: "response.failed",
      response: { ...opened, status: "failed", error: { code: "server_error", message: error.message } },
    }),
  };
  let sequence_number = 0;
  return (event) => {
    const translated = translations[event.type]?.(event);
    return translated ? namedEvent({ ...translated, sequence_number: sequence_number++ }) : "";
  };
}

/** The Responses API. */
export const openai = {
  ...anthropic,
  name: "openai",
  callPath: /^\/openai\/v1\/responses$/,
  modelsPath: /^\/openai\/v1\/models\/(.+)$/,
  describeModel: (id) => ({ id, object: "model", owned_by: "system" }),
  isSignedIn: (headers) => bearerOf(headers) === KEYS.openai,
  read,
  problemsIn: conversationProblems,
  strictRefusal: "Invalid schema for function 'submit_review'.",
  framer,
  sendError,
};
