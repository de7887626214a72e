import { AnthropicVertex, type ClientOptions } from "@anthropic-ai/vertex-sdk";
import type { Connection } from "../connection.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { cloudOptions, messagesApi, REGIONAL_MARKUP } from "./messages-api.ts";

/** The client ignores its own option `accessToken`, and asks its `authClient` for nothing but headers. */
function authClientFor(token: string): ClientOptions["authClient"] {
  const getRequestHeaders = async (): Promise<Headers> => new Headers({ authorization: `Bearer ${token}` });
  return { getRequestHeaders } as ClientOptions["authClient"];
}

export function connect(env: Env): Connection {
  const region = variable(env, "CLOUD_ML_REGION");
  const token = variable(env, "GOOGLE_OAUTH_ACCESS_TOKEN");
  const client = new AnthropicVertex({
    ...cloudOptions(env),
    region,
    projectId: variable(env, "ANTHROPIC_VERTEX_PROJECT_ID"),
    baseURL: baseUrlOf(env, "vertex") ?? null,
    // Without one, the client looks for Google's default credentials at once.
    authClient: token ? authClientFor(token) : null,
  });
  return { send: messagesApi(client), markupOf: () => (region === "global" ? 1 : REGIONAL_MARKUP) };
}
