import { ENTRA_TOKEN, KEYS } from "../credentials.ts";
import { anthropic, bearerOf } from "./anthropic.ts";

/** The Messages API under another path and another sign-in, with no Models API. */
export const foundry = {
  ...anthropic,
  name: "foundry",
  callPath: /^\/foundry\/anthropic\/v1\/messages$/,
  modelsPath: undefined,
  isSignedIn: (headers) => headers["x-api-key"] === KEYS.foundry || bearerOf(headers) === ENTRA_TOKEN,
  strictRefusal: "structured_outputs not supported in your workspace.",
};
