import Anthropic from "@anthropic-ai/sdk";
import type { Connection } from "../connection.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { CLIENT_OPTIONS, messagesApi } from "./messages-api.ts";

export function connect(env: Env): Connection {
  const workspace = variable(env, "ANTHROPIC_WORKSPACE_ID");
  const client = new Anthropic({
    ...CLIENT_OPTIONS,
    apiKey: variable(env, "ANTHROPIC_API_KEY"),
    baseURL: baseUrlOf(env, "anthropic") ?? null,
    defaultHeaders: workspace ? { "anthropic-workspace-id": workspace } : {},
  });
  return { send: messagesApi(client), lookUp: (model, signal) => client.models.retrieve(model, {}, { signal }) };
}
