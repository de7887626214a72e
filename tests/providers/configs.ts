/** What the stand-in bills for the models that are not Claude. */
export const PRICES = `prices:
  openai/gpt-5.6: { input: 3, output: 12 }
  compatible/qwen/qwen3-coder: { input: 1, output: 2 }
  compatible/llama3.3:70b: { input: 0, output: 0, context: 32000 }
`;

export const THREE_VENDORS = `personas:
  skeptic: { model: openai/gpt-5.6 }
  operator: { model: compatible/qwen/qwen3-coder }
`;

export const SEATS = "/council --seats reviewer,skeptic,operator";
