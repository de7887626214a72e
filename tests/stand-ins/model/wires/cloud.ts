/** Bedrock and Vertex take the model in the path, and the API's version in the body. */
export function readCloudBody({ anthropic_version, ...sent }, model: string) {
  const problems = [];
  if (!anthropic_version) problems.push("anthropic_version: Field required");
  if ("model" in sent) problems.push("model: Extra inputs are not permitted");
  return { body: { ...sent, model, stream: true }, problems };
}

export const REGIONAL_MARKUP = 1.1;
