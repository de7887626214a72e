import type Anthropic from "@anthropic-ai/sdk";
import type { Connection, ProviderRequest } from "../connection.ts";
import type { Message, Stop, Text, ToolResult, Usage } from "../model.ts";
import type { Env } from "../settings.ts";
import { withoutHeaders } from "./custom-headers.ts";

/** For every client of Anthropic's. The meeting does the retrying, so that a run's calls slow down together. */
export const CLIENT_OPTIONS = { maxRetries: 0, openTelemetry: false } as const;

export const cloudOptions = (env: Env) => ({
  ...CLIENT_OPTIONS,
  defaultHeaders: withoutHeaders(env.ANTHROPIC_CUSTOM_HEADERS),
});

/** What a cloud's regional endpoint costs over its global one. */
export const REGIONAL_MARKUP = 1.1;

const STOPS: Record<string, Stop> = {
  tool_use: "tool_use",
  max_tokens: "cut_off",
  model_context_window_exceeded: "cut_off",
  refusal: "refused",
  schema_enforcement_failed: "malformed",
};

function blockOf(block: Text | ToolResult): Anthropic.ContentBlockParam {
  const breakpoint = block.cache && { cache_control: { type: "ephemeral" as const } };
  if (block.type === "text") return { type: "text", text: block.text, ...breakpoint };
  return { type: "tool_result", tool_use_id: block.id, content: block.text, is_error: block.failed, ...breakpoint };
}

function messageParamOf(message: Message): Anthropic.MessageParam {
  if (message.role === "user") return { role: "user", content: message.content.map(blockOf) };
  return { role: "assistant", content: message.native as Anthropic.ContentBlockParam[] };
}

const bodyOf = ({ model, system, tools, strict, messages, maxTokens }: ProviderRequest) => ({
  model,
  system,
  tools: tools.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema, ...(strict && { strict }) })),
  messages: messages.map(messageParamOf),
  max_tokens: maxTokens,
});

const inputOf = (usage: Anthropic.Usage): Partial<Usage> => ({
  input: usage.input_tokens,
  cacheWrite: usage.cache_creation_input_tokens ?? 0,
  cacheRead: usage.cache_read_input_tokens ?? 0,
});

function textOf(delta: Anthropic.RawContentBlockDelta): string {
  if (delta.type === "text_delta") return delta.text;
  if (delta.type === "input_json_delta") return delta.partial_json;
  return delta.type === "thinking_delta" ? delta.thinking : "";
}

/** The Messages API, which Anthropic and the three clouds all speak. */
export function messagesApi(client: { messages: Pick<Anthropic.Messages, "stream"> }): Connection["send"] {
  return async (request, meter, signal) => {
    const stream = client.messages.stream(bodyOf(request), { signal });
    stream.on("streamEvent", (event) => {
      meter.accept();
      if (event.type === "message_start") meter.report(inputOf(event.message.usage));
      if (event.type === "content_block_start") meter.wrote();
      if (event.type === "content_block_delta") meter.wrote(textOf(event.delta));
    });
    const { content, stop_reason, stop_details, usage } = await stream.finalMessage();
    meter.report({ ...inputOf(usage), output: usage.output_tokens });

    const stop = STOPS[stop_reason ?? ""] ?? "ended";
    const uses = stop === "tool_use" ? content.filter((block) => block.type === "tool_use") : [];
    return {
      stop,
      calls: uses.map(({ id, name, input }) => ({ id, name, input })),
      refusal: stop_details?.type === "refusal" ? (stop_details.category ?? undefined) : undefined,
      // The API can write an empty text block, but will not take one back.
      native: content.filter((block) => block.type !== "text" || block.text.trim()),
    };
  };
}
