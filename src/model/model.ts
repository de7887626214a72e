import type { ContentBlockParam } from "@anthropic-ai/sdk/resources/messages";

export type Content = ContentBlockParam;
export type Message = { role: "user"; content: Content[] } | { role: "assistant"; content: Content[] };
/** Tokens. `markup` multiplies their price, at an endpoint that costs more than the list says. */
export type Usage = { input: number; output: number; cacheWrite: number; cacheRead: number; markup?: number };

export type ModelRequest = {
  model: string;
  system: string;
  tools: { name: string; description: string; input_schema: { type: "object" }; strict: true }[];
  messages: Message[];
  maxTokens: number;
};

/** Why there is no answer. `final` means that asking again cannot help. */
export type Problem = { why: string; fix: string; final: boolean };

export type ModelReply = { usage: Usage } & ({ content: Content[]; stop: string } | { problem: Problem });

export type CallOptions = {
  signal: AbortSignal;
  timeoutMs: number;
  /** Called when the response has begun, which is when others can read its cache entry. */
  onStart(): void;
};

/** Never throws: a failed call may still have been billed, so it comes back with its usage. */
export type Model = (request: ModelRequest, options: CallOptions) => Promise<ModelReply>;
