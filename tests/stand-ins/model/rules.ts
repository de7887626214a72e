import { traitsOf } from "./catalog.ts";
import { blocksOf, forcesTool, thinks } from "./prompt.ts";
import { schemaProblems } from "./schema-rules.ts";

const PARAMETERS = new Set(
  `model max_tokens messages system tools tool_choice thinking output_config cache_control stream stop_sequences
   metadata service_tier speed inference_geo container diagnostics`.split(/\s+/),
);
const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

const isContent = (content) =>
  typeof content === "string" ||
  (Array.isArray(content) && content.every((it) => it?.type && (it.type !== "text" || typeof it.text === "string")));

/** Whether the other rules can read this body at all. */
export const isWellFormed = (body) =>
  typeof body?.model === "string" &&
  isContent(body.system ?? []) &&
  Array.isArray(body.tools ?? []) &&
  Array.isArray(body.messages) &&
  body.messages.length > 0 &&
  body.messages.every((message) => ["user", "assistant"].includes(message?.role) && isContent(message.content));

/** Each reason the API has to answer this request with a 400. */
export function* problemsIn(body, prefixes) {
  yield* parameterProblems(body);
  yield* schemaProblems(body);
  yield* conversationProblems(body, prefixes);
}

/** Those that hold at every provider. */
export function* conversationProblems(body, prefixes) {
  yield* toolProblems(body);
  yield* contentProblems(body, prefixes);
  yield* toolResultProblems(body);
  yield* thinkingProblems(body, prefixes);
  yield* breakpointProblems(body, prefixes);
}

function* parameterProblems(body) {
  const { maxOutput, alwaysThinks, thinks } = traitsOf(body.model);
  for (const key of Object.keys(body)) if (!PARAMETERS.has(key)) yield `${key}: not supported`;
  if (!Number.isInteger(body.max_tokens) || body.max_tokens < 0 || body.max_tokens > maxOutput) {
    yield `max_tokens: must be an integer from 0 to ${maxOutput}`;
  }
  if (body.max_tokens === 0 && (body.stream || body.output_config?.format || forcesTool(body))) {
    yield "max_tokens: 0 cannot be used with streaming, an output format or a forced tool";
  }
  if (!EFFORTS.includes(body.output_config?.effort ?? "medium")) yield `effort: must be one of ${EFFORTS.join(", ")}`;
  if (thinks && body.thinking?.budget_tokens !== undefined) yield "thinking.budget_tokens: not supported";
  if (alwaysThinks && body.thinking?.type === "disabled") yield "thinking: cannot be disabled on this model";
  if (!thinks && body.thinking?.type === "adaptive") yield "thinking: 'adaptive' is not supported on this model";
  if (alwaysThinks && forcesTool(body)) yield "tool_choice: forcing a tool is not supported on this model";
}

function* toolProblems({ tools = [] }) {
  if (new Set(tools.map((tool) => tool.name)).size < tools.length) yield "tools: names must be unique";
  for (const { name = "", input_schema } of tools) {
    if (!/^[\w-]{1,128}$/.test(name)) yield `tools: '${name}' is not a valid name`;
    if (input_schema?.type !== "object") yield `tools: the input_schema of ${name} must have type 'object'`;
  }
}

const hasLoneSurrogate = (value) =>
  typeof value === "string" ? !value.isWellFormed() : Object.values(value ?? {}).some(hasLoneSurrogate);

function* contentProblems(body, prefixes) {
  if (hasLoneSurrogate(body)) yield "the request body is not valid JSON: lone surrogate in string";
  if (body.messages.some(({ content }) => content.length === 0)) yield "messages: content must be non-empty";
  if (body.messages.at(-1).role === "assistant") yield "messages: prefill is not supported; end with a user message";
  const blocks = prefixes.flatMap(({ block }) => (Array.isArray(block.content) ? block.content : block));
  if (blocks.some(({ type, text }) => type === "text" && !text?.trim())) yield "text content blocks must be non-empty";
  const { tokens } = prefixes.at(-1);
  const { context } = traitsOf(body.model);
  if (tokens > context) yield `prompt is too long: ${tokens} tokens > ${context} maximum`;
}

function* toolResultProblems({ messages }) {
  let awaited = [];
  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksOf(content);
    const leading = blocks.slice(0, awaited.length).map((block) => block.tool_use_id);
    for (const id of awaited) {
      if (!leading.includes(id)) yield `messages.${index}: must begin with a tool_result for tool_use ${id}`;
    }
    if (blocks.slice(awaited.length).some((block) => block.type === "tool_result")) {
      yield `messages.${index}: a tool_result has no tool_use in the previous message`;
    }
    // The API takes this, but its docs call it incorrect and a cause of empty replies.
    if (awaited.length > 0 && blocks.length > awaited.length) yield `messages.${index}: text follows a tool_result`;
    awaited = blocks.filter((block) => block.type === "tool_use").map((block) => block.id);
  }
}

/** A thinking block's signature is the hash of all that came before its turn. */
function* thinkingProblems(body, prefixes) {
  if (!thinks(body)) return;
  for (const [index, { role, message, block }] of prefixes.entries()) {
    const before = prefixes[index - 1];
    if (role !== "assistant" || before?.message === message) continue;
    if (block.type !== "thinking") yield `messages.${message}: an assistant turn must begin with its thinking block`;
    else if (block.signature !== before?.hash)
      yield `messages.${message}: invalid signature; earlier content was edited`;
  }
}

function* breakpointProblems(body, prefixes) {
  const marks = [...prefixes.map(({ block }) => block.cache_control), body.cache_control].filter(Boolean);
  if (marks.length > 4) yield `at most 4 blocks may have cache_control; found ${marks.length}`;
  if (marks.some((mark, index) => index > 0 && mark.ttl === "1h" && marks[index - 1].ttl !== "1h")) {
    yield "cache_control: a 1h block cannot follow a 5m block";
  }
  if (prefixes.some(({ block }) => block.type === "thinking" && block.cache_control)) {
    yield "cache_control: not allowed on thinking blocks";
  }
}
