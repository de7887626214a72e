import OpenAI from "openai";
import type * as Responses from "openai/resources/responses/responses";
import { digest } from "../../common/digest.ts";
import type { Connection, ProviderRequest } from "../connection.ts";
import type { Meter } from "../meter.ts";
import type { Completion, Message, Stop, Text } from "../model.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { endedEarly, inputFrom, usageFrom } from "./openai-common.ts";

/** Older models cache any shared prefix by themselves, and refuse to be told where. */
const TAKES_BREAKPOINTS = /^gpt-(5\.[6-9]|[6-9])/;

const textOf = ({ text, cache }: Text, model: string): Responses.ResponseInputText => ({
  type: "input_text",
  text,
  ...(cache && TAKES_BREAKPOINTS.test(model) && { prompt_cache_breakpoint: { mode: "explicit" } }),
});

function itemsOf(message: Message, model: string): Responses.ResponseInputItem[] {
  if (message.role === "assistant") return message.native as Responses.ResponseInputItem[];
  const results = message.content.filter((block) => block.type === "tool_result");
  if (results.length > 0)
    return results.map(({ id, text }) => ({ type: "function_call_output", call_id: id, output: text }));
  const texts = message.content.filter((block) => block.type === "text");
  return [{ role: "user", content: texts.map((text) => textOf(text, model)) }];
}

function bodyOf(request: ProviderRequest): Responses.ResponseCreateParamsStreaming {
  const { model, system, tools, strict, messages, maxTokens } = request;
  return {
    model,
    instructions: system,
    tools: tools.map(({ schema, ...tool }) => ({ type: "function", ...tool, parameters: schema, strict })),
    input: messages.flatMap((message) => itemsOf(message, model)),
    max_output_tokens: maxTokens,
    prompt_cache_key: digest(system, tools),
    // OpenAI is not to keep the code, so its reasoning has to travel with the conversation.
    store: false,
    include: ["reasoning.encrypted_content"],
    stream: true,
  };
}

function refusalIn({ output, incomplete_details }: Responses.Response): string | undefined {
  if (incomplete_details?.reason === "content_filter") return "content_filter";
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  return parts.find((part) => part.type === "refusal")?.refusal;
}

function stopOf(response: Responses.Response): Stop {
  if (refusalIn(response) !== undefined) return "refused";
  if (response.status === "incomplete") return "cut_off";
  return response.output.some(({ type }) => type === "function_call") ? "tool_use" : "ended";
}

function completionOf(response: Responses.Response): Omit<Completion, "strict"> {
  const stop = stopOf(response);
  const calls = stop === "tool_use" ? response.output.filter((item) => item.type === "function_call") : [];
  return {
    stop,
    calls: calls.map((call) => ({ id: call.call_id, name: call.name, input: inputFrom(call.arguments) })),
    refusal: refusalIn(response),
    native: response.output,
  };
}

async function readResponse(
  events: AsyncIterable<Responses.ResponseStreamEvent>,
  meter: Meter,
): Promise<Responses.Response> {
  for await (const event of events) {
    if (event.type === "error") throw new OpenAI.APIError(undefined, event, undefined, undefined);
    if (event.type === "response.output_item.added") meter.wrote();
    if ("delta" in event) meter.wrote(event.delta);
    if (!("response" in event)) continue;
    const { usage, error, status } = event.response;
    if (usage) meter.report(usageFrom(usage.input_tokens, usage.output_tokens, usage.input_tokens_details));
    if (error) throw new OpenAI.APIError(undefined, error, undefined, undefined);
    if (status === "completed" || status === "incomplete") return event.response;
  }
  throw endedEarly();
}

/** The Responses API. OpenAI's reasoning models take tools nowhere else. */
export function connect(env: Env): Connection {
  const apiKey = variable(env, "OPENAI_API_KEY");
  const client = new OpenAI({ apiKey, baseURL: baseUrlOf(env, "openai") ?? null, maxRetries: 0 });
  return {
    async send(request, meter, signal) {
      const events = await client.responses.create(bodyOf(request), { signal });
      meter.accept();
      return completionOf(await readResponse(events, meter));
    },
    lookUp: (model, signal) => client.models.retrieve(model, { signal }),
  };
}
