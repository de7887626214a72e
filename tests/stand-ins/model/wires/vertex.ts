import { send } from "../../loopback.ts";
import { KEYS } from "../credentials.ts";
import { anthropic, bearerOf } from "./anthropic.ts";
import { REGIONAL_MARKUP, readCloudBody } from "./cloud.ts";

/** Google's front door answers these in its own form. The rest come from the model's side. */
const GOOGLE_STATUSES = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

export const vertex = {
  ...anthropic,
  name: "vertex",
  callPath: /^\/vertex\/v1\/projects\/[^/]+\/locations\/([^/]+)\/publishers\/anthropic\/models\/(.+):streamRawPredict$/,
  modelsPath: undefined,
  isSignedIn: (headers) => bearerOf(headers) === KEYS.vertex,
  read: (sent, [region, model]) => ({
    ...readCloudBody(sent, model),
    markup: region === "global" ? 1 : REGIONAL_MARKUP,
  }),
  strictRefusal:
    "Organization Policy constraint constraints/vertexai.allowedPartnerModelFeatures denies the feature structured_outputs.",

  sendError(res, reply) {
    const { status, headers, message } = reply;
    const name = message === vertex.strictRefusal ? "FAILED_PRECONDITION" : GOOGLE_STATUSES[status];
    if (!name) return anthropic.sendError(res, reply);
    send(res, { status, headers, body: [{ error: { code: status, message: message ?? name, status: name } }] });
  },
};
