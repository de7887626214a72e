import type Anthropic from "@anthropic-ai/sdk";
import { Failure, messageOf } from "../../common/failure.ts";
import { MASK } from "../../common/secrets.ts";
import type { Content, Model, Problem, Usage } from "../model.ts";

export type Credentials = { apiKey: string | undefined; baseURL?: string | undefined };

const RETRY = "Try again in a few minutes.";
const BILLING = "Check the credit and the spending limit of the API key's workspace.";

export function problemOf(error: unknown, model: string, apiKey = ""): Problem {
  const { status, type, errorCode, apiMessage } = error as Partial<InstanceType<typeof Anthropic.APIError>>;
  const said = (apiMessage ?? messageOf(error)).replaceAll(apiKey.trim() || MASK, MASK).slice(0, 300);
  const final = (why: string, fix: string): Problem => ({ why, fix, final: true });
  if (status === 401) return final("the API key was refused", "Set a valid Anthropic API key.");
  if (status === 402 || errorCode === "enforced_spend_limit_reached")
    return final("the key's spending limit was reached", BILLING);
  if (status === 403 || status === 404) {
    return final(
      `${model} is not available to this key`,
      "Get access to it, or name another under `models` in `.github/council.yml`.",
    );
  }
  if (status === 400 || status === 413)
    return final(`the API refused the request (${said})`, "Correct what the API names, then try again.");
  if (status === 429 || type === "rate_limit_error") return { why: "rate limited", fix: RETRY, final: false };
  if (status === 529 || type === "overloaded_error") return { why: "model overloaded", fix: RETRY, final: false };
  return { why: `the call failed (${said})`, fix: RETRY, final: false };
}

/** The SDK is slow to load, so that waits until it is needed. */
export async function connect({ apiKey, baseURL }: Credentials): Promise<Anthropic> {
  // Without a key, the SDK would go looking for other credentials on the machine.
  if (!apiKey?.trim()) {
    throw new Failure(
      "there is no Anthropic API key",
      "Set `ANTHROPIC_API_KEY`, which the Action takes as the input `anthropic-api-key`.",
    );
  }
  const { default: Client } = await import("@anthropic-ai/sdk");
  return new Client({ apiKey: apiKey.trim(), authToken: null, baseURL: baseURL || null, openTelemetry: false });
}

const usageOf = (usage: Anthropic.Usage | undefined): Usage => ({
  input: usage?.input_tokens ?? 0,
  output: usage?.output_tokens ?? 0,
  cacheWrite: usage?.cache_creation_input_tokens ?? 0,
  cacheRead: usage?.cache_read_input_tokens ?? 0,
});

export function anthropicModel(credentials: Credentials): Model {
  const client = connect(credentials);
  client.catch(() => {}); // The first call reports it.

  return async ({ maxTokens, ...request }, { signal, timeoutMs, onStart }) => {
    const deadline = new AbortController();
    const stop = (): void => deadline.abort();
    const timer = setTimeout(stop, timeoutMs);
    signal.addEventListener("abort", stop);
    let billed: Anthropic.Usage | undefined;
    try {
      signal.throwIfAborted();
      const stream = (await client).messages.stream({ ...request, max_tokens: maxTokens }, { signal: deadline.signal });
      stream.on("streamEvent", (event, message) => {
        billed = message.usage;
        if (event.type === "content_block_start") onStart();
      });
      const { content, stop_reason, usage } = await stream.finalMessage();
      return { content: content as Content[], stop: stop_reason ?? "", usage: usageOf(usage) };
    } catch (error) {
      const usage = usageOf(billed);
      if (error instanceof Failure) return { usage, problem: { why: error.message, fix: error.fix, final: true } };
      if (!deadline.signal.aborted) return { usage, problem: problemOf(error, request.model, credentials.apiKey) };
      const fix = "Try again, or raise `call_timeout_seconds` in `.github/council.yml`.";
      return { usage, problem: { why: `no answer in ${timeoutMs / 1000} s`, fix, final: false } };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    }
  };
}
