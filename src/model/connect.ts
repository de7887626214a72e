import { digest } from "../common/digest.ts";
import { getOrCreate } from "../common/get-or-create.ts";
import type { Connection } from "./connection.ts";
import { startDeadline } from "./deadline.ts";
import { Meter } from "./meter.ts";
import type { CallOptions, Model, ModelReply, ModelRequest } from "./model.ts";
import { problemOf } from "./problem.ts";
import { type Env, nameOf, type Provider, providerOf, requireSettings, variable } from "./settings.ts";

/** Each SDK is slow to load, and a cloud's looks for credentials, so none is loaded until a call needs it. */
const PROVIDERS: Record<Provider, () => Promise<{ connect(env: Env): Connection | Promise<Connection> }>> = {
  anthropic: () => import("./providers/anthropic.ts"),
  bedrock: () => import("./providers/bedrock.ts"),
  vertex: () => import("./providers/vertex.ts"),
  foundry: () => import("./providers/foundry.ts"),
  openai: () => import("./providers/openai.ts"),
  compatible: () => import("./providers/compatible.ts"),
};

export async function connectTo(env: Env, id: string): Promise<Connection> {
  // Without a key, an SDK would go looking for other credentials on the machine.
  requireSettings(env, [id]);
  const { connect } = await PROVIDERS[providerOf(env, id)]();
  return connect(env);
}

/** Gives one function for every model. The id in a request says where it goes. */
export function connectModels(env: Env): Model {
  const connections = new Map<string, Promise<Connection>>();
  const refusedStrict = new Set<string>();
  // Most runs need this one, and it can load while GitHub is being read. The first call reports a failure.
  if (variable(env, "ANTHROPIC_API_KEY")) PROVIDERS.anthropic().catch(() => {});

  async function callOnce(request: ModelRequest, strict: boolean, options: CallOptions): Promise<ModelReply> {
    const id = request.model;
    const meter = new Meter(options.onStart);
    // A local server may take one call at a time, so there a late start is no sign of a stall.
    const mayQueue = id.startsWith("compatible/");
    const deadline = startDeadline(options, () => meter.started || mayQueue);
    let markup = 1;
    try {
      const connection = await getOrCreate(connections, id, () => connectTo(env, id));
      markup = connection.markupOf?.(id) ?? 1;
      deadline.signal.throwIfAborted();
      // A request that is abandoned may have been read all the same.
      deadline.signal.addEventListener("abort", () => meter.accept());
      const completion = await connection.send({ ...request, model: nameOf(id), strict }, meter, deadline.signal);
      return { ...completion, strict, usage: { ...meter.usageOf(request), markup } };
    } catch (error) {
      const problem = deadline.problem() ?? problemOf(error, env, id, meter.accepted);
      return { problem, usage: { ...meter.usageOf(request), markup } };
    } finally {
      deadline.clear();
    }
  }

  // Strict tools only spare us an invalid answer, since zod checks each one anyway.
  return async (request, options) => {
    const earlier = request.messages.find((message) => message.role === "assistant");
    const toolSet = digest(request.model, request.tools);
    const strict = earlier ? earlier.strict : !refusedStrict.has(toolSet);
    const reply = await callOnce(request, strict, options);
    const wasRefused = strict && "problem" in reply && reply.problem.kind === "strict_refused";
    if (!wasRefused) return reply;
    refusedStrict.add(toolSet);
    return callOnce(request, false, options);
  };
}
