import { AnthropicFoundry } from "@anthropic-ai/foundry-sdk";
import type { Connection } from "../connection.ts";
import { baseUrlOf, type Env, variable } from "../settings.ts";
import { cloudOptions, messagesApi } from "./messages-api.ts";

const SCOPE = "https://ai.azure.com/.default";

async function signInToEntra(env: Env): Promise<() => Promise<string>> {
  const { AzureCliCredential, DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
  // `azure/login` signs in Azure's CLI. The default chain would try the runner's own identity before it.
  const credential = env.GITHUB_ACTIONS === "true" ? new AzureCliCredential() : new DefaultAzureCredential();
  return getBearerTokenProvider(credential, SCOPE);
}

export async function connect(env: Env): Promise<Connection> {
  const apiKey = variable(env, "ANTHROPIC_FOUNDRY_API_KEY");
  const baseURL = baseUrlOf(env, "foundry");
  const client = new AnthropicFoundry({
    ...cloudOptions(env),
    ...(apiKey ? { apiKey } : { azureADTokenProvider: await signInToEntra(env) }),
    baseURL: baseURL ?? null,
    resource: baseURL ? null : variable(env, "ANTHROPIC_FOUNDRY_RESOURCE"),
    // The key travels in `x-api-key`, which `fetch` would carry to another host.
    fetchOptions: { redirect: "error" },
  });
  return { send: messagesApi(client) };
}
