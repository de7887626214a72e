import { listen, parseJson, send } from "../loopback.ts";
import { PromptCache } from "./cache.ts";
import { bill, CATALOG } from "./catalog.ts";
import { strayKeysIn } from "./credentials.ts";
import { deliver } from "./delivery.ts";
import { messageFor } from "./message.ts";
import { describe, prefixesOf } from "./prompt.ts";
import { isWellFormed } from "./rules.ts";
import { anthropic } from "./wires/anthropic.ts";
import { bedrock } from "./wires/bedrock.ts";
import { compatible } from "./wires/compatible.ts";
import { foundry } from "./wires/foundry.ts";
import { openai } from "./wires/openai.ts";
import { vertex } from "./wires/vertex.ts";

/** By the first part of the path. Anthropic's own API is at the root. */
const WIRES = { bedrock, vertex, foundry, openai, compatible };

const noUsage = () => ({
  input_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
  output_tokens: 0,
});

/**
 * All six providers on loopback. Each keeps the real one's format, rules, cache and prices, and answers from a script.
 * A test can set `rateLimit` to a `RateLimit`, and `takesStrict` to a function that says which requests may be strict.
 */
export async function startModel({ answer = undefined, pace = {} } = {}) {
  const model = { answer, pace, calls: [], violations: [], models: new Set(Object.keys(CATALOG)) };
  const cache = new PromptCache();

  function refuse({ wire, res }, status: number, message: string) {
    model.violations.push(message);
    wire.sendError(res, { status, message, headers: { "x-should-retry": "false" } });
  }

  const sendUnknown = ({ wire, res }, id: string) => wire.sendError(res, { status: 404, message: `model: ${id}` });

  function showModel(exchange, id: string | undefined) {
    if (id && !model.models.has(id)) return sendUnknown(exchange, id);
    send(exchange.res, { body: exchange.wire.describeModel(id) });
  }

  async function createMessage(exchange, sent, pathParts: string[]) {
    const { wire, res, headers, signal } = exchange;
    const { body, problems, markup = 1 } = wire.read(sent, pathParts);
    if (!isWellFormed(body)) return refuse(exchange, 400, "the body needs a model and well-formed messages");
    if (!model.models.has(body.model)) return sendUnknown(exchange, body.model);
    const prefixes = prefixesOf(body);
    const [problem] = [...problems, ...wire.problemsIn(body, prefixes)];
    if (problem) return refuse(exchange, 400, problem);
    if (body.tools?.some(({ strict }) => strict) && model.takesStrict?.(body) === false)
      return wire.sendError(res, { status: 400, message: wire.strictRefusal });

    const { usage, publish } = cache.use(body, prefixes);
    const limited = model.rateLimit?.take(body.model, usage);
    if (limited) return wire.sendError(res, limited);

    const unbilled = { usage: noUsage(), cents: 0, uncachedCents: 0, finished: false };
    const request = { body, sent, headers, provider: wire.name, model: body.model };
    const call = { ...request, ...describe(body, prefixes), ...unbilled, startedAt: Date.now() };
    const charge = (usage) => Object.assign(call, { usage }, bill(body.model, usage, markup));
    model.calls.push(call);
    // A script may never answer, so the client leaving also ends the call.
    signal.addEventListener("abort", () => (call.endedAt ??= Date.now()));

    const reply = (await model.answer?.(call)) ?? {};
    if (reply.status) wire.sendError(res, reply);
    else {
      const pace = model.pace ?? {};
      const signature = prefixes.at(-1).hash;
      const message = messageFor(call, reply, { usage, signature, outputTokens: pace.outputTokens });
      const stream = body.stream && { contentType: wire.contentType, frameOf: wire.framer(message, sent, reply) };
      charge(usage);
      signal.throwIfAborted();
      call.finished = await deliver(res, message, { stream, reply, pace, signal, onBegin: publish });
      if (call.finished) charge(message.usage);
    }
    call.endedAt = Date.now();
  }

  const server = await listen(async ({ method, url, headers }, res, text) => {
    const path = decodeURIComponent(url.split("?")[0]);
    const wire = WIRES[path.split("/")[1]] ?? anthropic;
    const connection = new AbortController();
    res.on("close", () => connection.abort());
    const exchange = { wire, res, headers, signal: connection.signal };

    const [stray] = strayKeysIn(headers, wire.name);
    if (stray) return refuse(exchange, 401, `the key of ${stray} was sent to ${wire.name}`);
    if (!wire.isSignedIn(headers)) return refuse(exchange, 401, "an API key is required");
    const lookUp = method === "GET" && wire.modelsPath?.exec(path);
    if (lookUp) return showModel(exchange, lookUp[1]);
    const route = method === "POST" && wire.callPath.exec(path);
    if (!route) return refuse(exchange, 404, `${method} ${path} is not implemented`);
    if (text.length > 32 * 2 ** 20) return refuse(exchange, 413, "the request is over 32 MB");

    try {
      await createMessage(exchange, parseJson(text), route.slice(1));
    } catch (error) {
      if (connection.signal.aborted) return;
      refuse(exchange, 500, `the stand-in or its script failed: ${error.stack}`);
    }
  });
  return Object.assign(model, server);
}
