import type { Model } from "./model.ts";
import { anthropicModel } from "./providers/anthropic.ts";

/** Keys and URLs come only from the operator's variables. */
export const connectModels = (env: Record<string, string | undefined>): Model =>
  anthropicModel({ apiKey: env.ANTHROPIC_API_KEY, baseURL: env.ANTHROPIC_BASE_URL });
