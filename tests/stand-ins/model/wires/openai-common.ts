import { send } from "../../loopback.ts";

const CODES = { 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded" };

export function sendError(res, { status, headers, message, code = CODES[status] ?? null }) {
  const type = status < 500 ? "invalid_request_error" : "server_error";
  const error = { message: message ?? code ?? type, type, param: null, code };
  send(res, { status: status === 529 ? 503 : status, headers, body: { error } });
}

export const unknownParameters = (sent, known: string) =>
  Object.keys(sent)
    .filter((key) => !known.split(/\s+/).includes(key))
    .map((key) => `Unknown parameter: '${key}'.`);

/** Joins blocks of one role that follow each other into one message. */
export function intoMessages(entries) {
  const messages = [];
  for (const { role, block } of entries) {
    if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1).content.push(block);
  }
  return messages;
}

export const promptTokensOf = (usage) =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
