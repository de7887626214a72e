import { listen, parseJson, send } from "../loopback.ts";
import { PromptCache } from "./cache.ts";
import { bill, CATALOG, traitsOf } from "./catalog.ts";
import { deliver } from "./delivery.ts";
import { messageFor, newId } from "./message.ts";
import { describe, prefixesOf } from "./prompt.ts";
import { isWellFormed, problemsIn } from "./rules.ts";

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

const noUsage = () => ({
  input_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
  output_tokens: 0,
});

function sendError(res, { status, type = ERROR_TYPES[status] ?? "api_error", message, details, headers }) {
  message ??= status === 529 ? "Overloaded" : type;
  send(res, { status, headers, body: { type: "error", error: { type, message, details }, request_id: newId("req") } });
}

/** A loopback Messages API that keeps the real one's rules, cache and prices, and answers from a script. */
export async function startModel({ answer = undefined, pace = {} } = {}) {
  const model = { answer, pace, calls: [], violations: [], models: new Set(Object.keys(CATALOG)) };
  const cache = new PromptCache();

  function refuse(res, status: number, message: string) {
    model.violations.push(message);
    sendError(res, { status, message, headers: { "x-should-retry": "false" } });
  }

  function showModel(res, id: string) {
    if (!model.models.has(id)) return sendError(res, { status: 404, message: `model: ${id}` });
    const { context, maxOutput } = traitsOf(id);
    const limits = { max_input_tokens: context, max_tokens: maxOutput };
    send(res, { body: { type: "model", id, display_name: id, lifecycle: "active", ...limits } });
  }

  async function createMessage(res, body, signal: AbortSignal) {
    if (!isWellFormed(body)) return refuse(res, 400, "the body needs a model and well-formed messages");
    if (!model.models.has(body.model)) return sendError(res, { status: 404, message: `model: ${body.model}` });
    const prefixes = prefixesOf(body);
    const [problem] = problemsIn(body, prefixes);
    if (problem) return refuse(res, 400, problem);

    const unbilled = { usage: noUsage(), cents: 0, uncachedCents: 0, finished: false };
    const call = { body, model: body.model, ...describe(body, prefixes), ...unbilled, startedAt: Date.now() };
    const charge = (usage) => Object.assign(call, { usage }, bill(body.model, usage));
    model.calls.push(call);
    // A script may never answer, so the client leaving also ends the call.
    signal.addEventListener("abort", () => (call.endedAt ??= Date.now()));

    const { usage, publish } = cache.use(body, prefixes);
    const reply = (await model.answer?.(call)) ?? {};
    if (reply.status) sendError(res, reply);
    else {
      const pace = model.pace ?? {};
      const message = messageFor(call, reply, {
        usage,
        signature: prefixes.at(-1).hash,
        outputTokens: pace.outputTokens,
      });
      charge(usage);
      signal.throwIfAborted();
      call.finished = await deliver(res, message, { stream: body.stream, reply, pace, signal, onBegin: publish });
      if (call.finished) charge(message.usage);
    }
    call.endedAt = Date.now();
  }

  const server = await listen(async (req, res, text) => {
    const route = `${req.method} ${req.url.split("?")[0]}`;
    const key = req.headers["x-api-key"] || req.headers.authorization?.replace(/^Bearer\s*/, "");
    if (!key) return refuse(res, 401, "an API key is required");
    if (route.startsWith("GET /v1/models/")) return showModel(res, route.split("/").at(-1));
    if (route !== "POST /v1/messages") return refuse(res, 404, `${route} is not implemented`);
    if (text.length > 32 * 2 ** 20) return refuse(res, 413, "the request is over 32 MB");

    const connection = new AbortController();
    res.on("close", () => connection.abort());
    try {
      await createMessage(res, parseJson(text), connection.signal);
    } catch (error) {
      if (connection.signal.aborted) return;
      refuse(res, 500, `the stand-in or its script failed: ${error.stack}`);
    }
  });
  return Object.assign(model, server);
}
