import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import type { Connection } from "../connection.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { cloudOptions, messagesApi, REGIONAL_MARKUP } from "./messages-api.ts";

/** Any other name is Bedrock's own already, such as `eu.anthropic.claude-…` or an ARN. */
const profileOf = (model: string): string => (model.startsWith("claude-") ? `global.anthropic.${model}` : model);

function clientOf(env: Env): AnthropicBedrock {
  const options = {
    ...cloudOptions(env),
    awsRegion: variable(env, "AWS_REGION") ?? variable(env, "AWS_DEFAULT_REGION"),
    baseURL: baseUrlOf(env, "bedrock"),
    apiKey: variable(env, "AWS_BEARER_TOKEN_BEDROCK") ?? null,
  };
  const awsAccessKey = variable(env, "AWS_ACCESS_KEY_ID");
  const awsSecretKey = variable(env, "AWS_SECRET_ACCESS_KEY");
  // With neither a bearer token nor keys, the client asks AWS's credential chain.
  if (!awsAccessKey || !awsSecretKey) return new AnthropicBedrock(options);
  const awsSessionToken = variable(env, "AWS_SESSION_TOKEN");
  return new AnthropicBedrock({ ...options, awsAccessKey, awsSecretKey, awsSessionToken });
}

export function connect(env: Env): Connection {
  const send = messagesApi(clientOf(env));
  return {
    send: (request, meter, signal) => send({ ...request, model: profileOf(request.model) }, meter, signal),
    markupOf: (model) => (profileOf(model).includes("global.") ? 1 : REGIONAL_MARKUP),
  };
}
