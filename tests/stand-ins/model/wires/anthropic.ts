import { send } from "../../loopback.ts";
import { traitsOf } from "../catalog.ts";
import { newId } from "../message.ts";
import { problemsIn } from "../rules.ts";

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

export const bearerOf = (headers) => headers.authorization?.replace(/^Bearer\s*/, "");

export const namedEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/**
 * A wire is one provider's dialect. It reads a request into the form of the Messages API, which the rules, the cache
 * and the scripts use, and writes that API's events in its own form.
 */
export const anthropic = {
  name: "anthropic",
  callPath: /^\/v1\/messages$/,
  modelsPath: /^\/v1\/models\/(.+)$/,
  isSignedIn: (headers) => !!(headers["x-api-key"] || bearerOf(headers)),
  read: (sent) => ({ body: sent, problems: [] }),
  problemsIn,
  strictRefusal: "The compiled grammar is too large, which would cause performance issues.",
  contentType: "text/event-stream",
  framer: () => namedEvent,

  describeModel(id: string) {
    const { context, maxOutput } = traitsOf(id);
    const limits = { max_input_tokens: context, max_tokens: maxOutput };
    return { type: "model", id, display_name: id, lifecycle: "active", ...limits };
  },

  sendError(res, { status, type = ERROR_TYPES[status] ?? "api_error", message, details, headers }) {
    const error = { type, message: message ?? (status === 529 ? "Overloaded" : type), details };
    send(res, { status, headers, body: { type: "error", error, request_id: newId("req") } });
  },
};
