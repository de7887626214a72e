/** In order: a model distilled onto another's weights, such as `deepseek-r1-distill-qwen`, belongs with those. */
const FAMILIES: Record<string, RegExp> = {
  Qwen: /qwen|qwq/,
  Llama: /llama/,
  Mistral: /mistral|mixtral|ministral|magistral|codestral|devstral/,
  Claude: /claude/,
  GPT: /gpt|codex|^o\d/,
  Gemini: /gemini|gemma/,
  DeepSeek: /deepseek/,
  Grok: /grok/,
  Kimi: /kimi/,
  GLM: /glm/,
  Phi: /^phi-?\d/,
};

/** Nothing if the name does not tell. The provider is no clue, since a gateway can serve any model. */
export function familyOf(id: string): string | undefined {
  const name = id.toLowerCase().split("/").at(-1) ?? "";
  return Object.entries(FAMILIES).find(([, pattern]) => pattern.test(name))?.[0];
}
