/** Each provider has its own, so that one sent to the wrong place is seen. */
export const KEYS = {
  anthropic: "test-key-0123456789",
  bedrock: "dummy-bedrock-session",
  vertex: "dummy-vertex-token",
  foundry: "dummy-foundry-key",
  openai: "dummy-openai-key",
  compatible: "dummy-compatible-key",
};

export const ENTRA_TOKEN = "dummy-entra-token";

/**
 * Points every provider at the stand-in, with dummy credentials. With these, no SDK falls back on its
 * default credential chain, which would probe a cloud's metadata address.
 */
export const envFor = (url: string, claudeProvider = "anthropic") => ({
  COUNCIL_PROVIDER: claudeProvider,
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: claudeProvider === "anthropic" ? KEYS.anthropic : "",
  ANTHROPIC_BEDROCK_BASE_URL: `${url}/bedrock`,
  AWS_REGION: "us-east-1",
  AWS_ACCESS_KEY_ID: "DUMMYACCESSKEY",
  AWS_SECRET_ACCESS_KEY: "dummy-aws-secret",
  AWS_SESSION_TOKEN: KEYS.bedrock,
  ANTHROPIC_VERTEX_BASE_URL: `${url}/vertex/v1`,
  CLOUD_ML_REGION: "global",
  ANTHROPIC_VERTEX_PROJECT_ID: "dummy-project",
  GOOGLE_OAUTH_ACCESS_TOKEN: KEYS.vertex,
  ANTHROPIC_FOUNDRY_BASE_URL: `${url}/foundry/anthropic/`,
  ANTHROPIC_FOUNDRY_API_KEY: KEYS.foundry,
  OPENAI_BASE_URL: `${url}/openai/v1`,
  OPENAI_API_KEY: KEYS.openai,
  COMPATIBLE_BASE_URL: `${url}/compatible/v1`,
  COMPATIBLE_API_KEY: KEYS.compatible,
});

/** The providers other than `own` whose key is in a request's headers. */
export function strayKeysIn(headers, own: string) {
  const sent = JSON.stringify(headers);
  return Object.keys(KEYS).filter((provider) => provider !== own && sent.includes(KEYS[provider]));
}
