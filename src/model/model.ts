/** `cache` hints that later calls will begin with everything up to and including this block. */
export type Text = { type: "text"; text: string; cache?: boolean };
export type ToolResult = { type: "tool_result"; id: string; text: string; failed: boolean; cache?: boolean };
export type ToolCall = { id: string; name: string; input: unknown };

/** A model's turn, as it goes back to that model. */
export type Said = {
  /** In the provider's own format, with any signed thinking. Only that provider reads it. */
  native: unknown;
  /** Whether its tools were strict. Thinking is bound to the tools, so later turns must keep to that. */
  strict: boolean;
};

export type UserMessage = { role: "user"; content: (Text | ToolResult)[] };
export type Message = UserMessage | ({ role: "assistant" } & Said);

/** Tokens. `markup` multiplies their price, at an endpoint that costs more than the list says. */
export type Usage = { input: number; output: number; cacheWrite: number; cacheRead: number; markup?: number };

export type ToolDeclaration = { name: string; description: string; schema: { type: "object" } };

export type ModelRequest = {
  model: string;
  system: string;
  tools: ToolDeclaration[];
  messages: Message[];
  maxTokens: number;
};

export type Stop = "tool_use" | "ended" | "cut_off" | "refused" | "malformed";

export type Completion = Said & {
  stop: Stop;
  /** Empty unless `stop` is `tool_use`: a call that was cut off can still look whole. */
  calls: ToolCall[];
  /** Why the model refused, such as `cyber`. */
  refusal?: string | undefined;
};

/** Why there is no answer. */
export type Problem = {
  why: string;
  fix: string;
  /** Asking again cannot help. */
  final: boolean;
  /** `denied` will meet every call with these credentials. The next two pass with time. */
  kind?: "denied" | "rate_limit" | "overload" | "strict_refused" | undefined;
  retryAfterMs?: number | undefined;
};

export type ModelReply = { usage: Usage } & (Completion | { problem: Problem });

export type CallOptions = {
  signal: AbortSignal;
  timeoutMs: number;
  /** Called when the response has begun, which is when others can read its cache entry. */
  onStart(): void;
};

/** Never throws: a failed call may still have been billed, so it comes back with its usage. */
export type Model = (request: ModelRequest, options: CallOptions) => Promise<ModelReply>;
