import { randomUUID } from "node:crypto";
import { tokensIn } from "./catalog.ts";
import { thinks } from "./prompt.ts";
import { resolveRef } from "./schema-rules.ts";

const SENTENCE = "This looks reasonable.";

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

const followRef = (schema, root) => (schema.$ref ? resolveRef(root, schema.$ref) : schema);

/** The dullest value that fits a schema. */
function sample(given, root = given) {
  const schema = followRef(given, root);
  if ("const" in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return sample(schema.anyOf[0], root);
  const [type] = [schema.type].flat();
  if (type === "object") {
    return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, it]) => [key, sample(it, root)]));
  }
  if (type === "array") {
    const item = sample(schema.items ?? {}, root);
    return typeof item === "object" && !schema.minItems ? [] : [item];
  }
  return { string: SENTENCE, number: 1, integer: 1, boolean: false }[type] ?? null;
}

function toolCalls({ body, wanted }, reply) {
  if (reply.tools) return reply.tools;
  if (reply.text !== undefined && !reply.input) return [];
  const tool = body.tools?.find(({ name }) => name === wanted);
  if (!tool && reply.input) throw new Error("the answer has an input, but the prompt names no declared submit_ tool");
  return tool ? [{ name: wanted, input: { ...sample(tool.input_schema), ...reply.input } }] : [];
}

function answerBlocks(call, reply) {
  if (reply.stop === "refusal" && !reply.text && !reply.input && !reply.tools) return [];
  const calls = toolCalls(call, reply).map(({ name, input = {} }) => ({
    type: "tool_use",
    id: newId("toolu"),
    name,
    input,
  }));
  const format = call.body.output_config?.format;
  const fallback = format ? JSON.stringify(sample(format.schema)) : SENTENCE;
  const text = reply.text ?? (calls.length ? "" : fallback);
  return text ? [{ type: "text", text }, ...calls] : calls;
}

/** Turns a scripted reply into the message the API would return. */
export function messageFor(call, reply, { signature, usage, outputTokens }) {
  const { body } = call;
  const blocks = answerBlocks(call, reply);
  const thinking = thinks(body) ? [{ type: "thinking", thinking: "", signature }] : [];
  const length = outputTokens ?? tokensIn(blocks.map((it) => it.text ?? JSON.stringify(it.input)).join("").length);
  const naturalStop = blocks.at(-1)?.type === "tool_use" ? "tool_use" : "end_turn";
  const stop = reply.stop ?? (length > body.max_tokens ? "max_tokens" : naturalStop);
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: body.model,
    content: body.max_tokens === 0 ? [] : [...thinking, ...blocks],
    stop_reason: stop,
    stop_sequence: null,
    stop_details:
      stop === "refusal" ? { type: "refusal", category: reply.category ?? "cyber", explanation: null } : null,
    usage: { ...usage, output_tokens: Math.min(length, body.max_tokens) },
  };
}
